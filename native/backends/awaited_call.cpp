#include "backends/awaited_call.h"

#include "backends/tasks.h"
#include "base/error.h"
#include "core/transfer.h"

namespace belay {
namespace {

uint64_t download_word(Stream& stream, const View& element) {
  uint64_t word = 0;
  download(stream, element.allocation(), element.byte_range(), &word);
  return word;
}

}  // namespace

kernels::FirstFailure AwaitedCall::failure() {
  if (word_) {
    return {word_->data<uint64_t>()};
  }
  const View& word = word_.emplace(View::temporary(work(), ElementType(BELAY_U64), 1, 1));
  work().zero(word.allocation(), word.byte_range());
  return {word.data<uint64_t>()};
}

void AwaitedCall::finish(const Outcome& outcome) {
  if (!word_) {
    return;  // nothing was to be checked, so there are no commands
  }
  if (call_.recorded_call() != nullptr) {
    const kernels::FaultSlot slot =
        call_.check_for_fault([describe = outcome.describe](const kernels::FaultData& data) {
          return describe(~data.words[0], data.words[1]);
        });
    const uint64_t* const details = outcome.details ? outcome.details->data<uint64_t>() : nullptr;
    tasks::run(call_, kernels::ReportAsFault{failure(), details, slot}, {1, 1}, {});
    return;
  }
  own_.submit();
  const auto wait = [&, &word = *word_] { require_no_failure(word, outcome); };
  outcome.changes_operand ? past_retrying(wait) : wait();
}

void AwaitedCall::require_no_failure(const View& word, const Outcome& outcome) {
  if (const uint64_t complement = download_word(own_.stream(), word); complement != 0) {
    const uint64_t position = ~complement;
    const uint64_t detail =
        outcome.details ? download_word(own_.stream(), outcome.details->slice_columns(position, 1)) : 0;
    fail(outcome.code, "{}", outcome.describe(position, detail));
  }
}

}  // namespace belay
