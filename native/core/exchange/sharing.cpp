#include "core/exchange/sharing.h"

#include <algorithm>
#include <mutex>
#include <set>
#include <utility>

#include "base/error.h"
#include "core/context.h"
#include "core/interruption.h"
#include "core/work.h"

namespace belay::exchange {
namespace {

// The views that all contexts on GPUs have lent. The driver still reports as valid a block that Belay's pool has since
// given to another matrix, so Belay's own memory can be borrowed only while one of these holds it.
class LentViews {
 public:
  void add(const View& view) {
    const std::lock_guard lock(mutex_);
    views_.insert(&view);
  }

  void remove(const View& view) {
    const std::lock_guard lock(mutex_);
    views_.erase(&view);
  }

  bool cover(const Lines& lines) {
    const std::lock_guard lock(mutex_);
    const auto first = reinterpret_cast<size_t>(lines.first);
    return std::ranges::any_of(
        views_, [&](const View* view) { return view->addresses().contains({first, first + lines.bytes}); });
  }

 private:
  std::mutex mutex_;
  std::set<const View*> views_;
};

}  // namespace

Loan::Loan(Stream& stream, View view, void* their_stream)
    : stream_(stream),
      view_(std::move(view)),
      borrower_(std::make_shared<Sharer>(context().backend().foreign_queue(their_stream))),
      tensor_(describe(view_, shape_and_strides_)) {
  view_.allocation().add_sharer(borrower_);
  try {
    order_with_borrower();
    view_.allocation().require_unpoisoned(view_.byte_range());
    if (!context().is_host()) {
      immortal<LentViews>().add(view_);
    }
  } catch (...) {
    borrower_->let_go();
    view_.allocation().remove_sharer(borrower_);
    throw;
  }
}

// The memory may be reused at once, and its next owner must come after the borrower's queued work.
Loan::~Loan() {
  borrower_->let_go();
  if (!context().is_host()) {
    immortal<LentViews>().remove(view_);
    const Interruption::Redirect uninterrupted(nullptr);
    try {
      order_with_borrower();
    } catch (...) {
      borrower_->wait();
    }
  }
  view_.allocation().remove_sharer(borrower_);
}

// Work with no commands, which stands in the memory's history for what the borrower does. It also zeroes what was never
// written.
void Loan::order_with_borrower() {
  Work work(stream_);
  work.declare({&view_.allocation(), view_.byte_range(), Access::kScatter});
  work.submit();
}

Lender::Lender(Backend& backend, const Lines& lines, void* their_stream)
    : Sharer(backend.foreign_queue(their_stream)), backend_(backend), lines_(lines), identity_(identify()) {}

Lender::~Lender() {
  if (give_back_) {
    give_back_();
  }
}

uint64_t Lender::identify() const {
  if (lines_.bytes == 0) {
    return 0;
  }
  const ForeignMemory memory = backend_.inspect_foreign_memory(lines_.first, lines_.bytes);
  if (memory.is_belays && !immortal<LentViews>().cover(lines_)) {
    fail(BELAY_ERROR_ARGUMENT, "the {} bytes at {:#x} are Belay's own, and no open loan covers them", lines_.bytes,
         reinterpret_cast<uintptr_t>(lines_.first));
  }
  return memory.identity;
}

// The owner can free the memory at any time, and the address may then be given to another allocation.
void Lender::require_memory() const {
  try {
    if (identify() == identity_) {
      return;
    }
  } catch (const Error& error) {
    if (error.code() != BELAY_ERROR_ARGUMENT && error.code() != BELAY_ERROR_SHAPE &&
        error.code() != BELAY_ERROR_WRONG_CONTEXT) {
      throw;
    }
  }
  fail(BELAY_ERROR_HANDLE, "the memory that was borrowed at {:#x} has been freed by its owner",
       reinterpret_cast<uintptr_t>(lines_.first));
}

Borrowed borrow(Context& context, const dlpack::Tensor& tensor, void* their_stream) {
  const Lines lines = lines_of(tensor, context.backend().device());
  const auto lender = std::make_shared<Lender>(context.backend(), lines, their_stream);
  const View view = View::over(std::make_shared<Allocation>(context, lines.first, lines.bytes, lender), lines.type,
                               lines.count, lines.length, lines.stride);
  return {lines.are_columns ? view.transposed() : view, lender};
}

}  // namespace belay::exchange
