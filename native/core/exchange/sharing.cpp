#include "core/exchange/sharing.h"

#include <utility>

#include "base/error.h"
#include "core/context.h"
#include "core/exchange/tensors.h"
#include "core/interruption.h"
#include "core/work.h"

namespace belay::exchange {
namespace {

// The owner can free the memory at any time, and the address may then be given to another allocation.
void require_unfreed(Backend& backend, const Lines& lines, uint64_t identity) {
  try {
    if (backend.identify_foreign_memory(lines.first, lines.bytes) == identity) {
      return;
    }
  } catch (const Error& error) {
    if (error.code() != BELAY_ERROR_ARGUMENT && error.code() != BELAY_ERROR_SHAPE &&
        error.code() != BELAY_ERROR_WRONG_CONTEXT) {
      throw;
    }
  }
  fail(BELAY_ERROR_HANDLE, "the memory that was borrowed at {:#x} has been freed by its owner",
       reinterpret_cast<uintptr_t>(lines.first));
}

}  // namespace

Loan::Loan(Stream& stream, View view, void* their_stream)
    : stream_(stream),
      view_(std::move(view)),
      borrower_(std::make_shared<Sharer>(Sharer{context().backend().foreign_queue(their_stream)})),
      tensor_(describe(view_, shape_and_strides_)) {
  view_.allocation().add_sharer(borrower_);
  try {
    order_with_borrower();
    view_.allocation().require_unpoisoned(view_.byte_range());
  } catch (...) {
    view_.allocation().remove_sharer(borrower_);
    throw;
  }
}

// Work with no commands, which stands in the memory's history for what the borrower does. It also zeroes what was never
// written.
void Loan::order_with_borrower() {
  Work work(stream_);
  work.declare({&view_.allocation(), view_.byte_range(), Access::kScatter});
  work.submit();
}

// The memory may be reused at once, and its next owner must come after the borrower's queued work.
void Loan::end() noexcept {
  if (!context().is_host()) {
    const Interruption::Redirect uninterrupted(nullptr);
    try {
      order_with_borrower();
    } catch (...) {
      ignoring_failure([this] { borrower_->queue->wait(); });
    }
  }
  view_.allocation().remove_sharer(borrower_);
}

Borrowed borrow(Context& context, const dlpack::Tensor& tensor, void* their_stream) {
  Backend& backend = context.backend();
  const Lines lines = lines_of(tensor, backend.device());
  const auto lender = std::make_shared<Lender>();
  lender->queue = backend.foreign_queue(their_stream);
  if (lines.bytes > 0) {
    const uint64_t identity = backend.identify_foreign_memory(lines.first, lines.bytes);
    lender->require_memory = [&backend, lines, identity] { require_unfreed(backend, lines, identity); };
  }
  const View view = View::over(std::make_shared<Allocation>(context, lines.first, lines.bytes, lender), lines.type,
                               lines.count, lines.length, lines.stride);
  return {lines.are_columns ? view.transposed() : view, lender};
}

}  // namespace belay::exchange
