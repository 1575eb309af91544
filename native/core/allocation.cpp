#include "core/allocation.h"

#include <utility>

#include "base/error.h"
#include "core/context.h"
#include "core/recorder.h"

namespace belay {

Allocation::Allocation(Stream& stream, MemoryPool& pool, size_t bytes, const Purpose& purpose)
    : context_(stream.context().shared_from_this()),
      pool_(&pool),
      bytes_(bytes),
      purpose_(purpose),
      block_(pool.take(bytes, purpose, stream)) {}

Allocation::Allocation(Context& context, std::byte* address, size_t bytes, std::shared_ptr<Sharer> owner)
    : context_(context.shared_from_this()),
      pool_(nullptr),
      bytes_(bytes),
      purpose_(purposes::kMatrix),
      block_{address, bytes, {}},
      sharers_{std::move(owner)} {}

Allocation::~Allocation() {
  if (pool_ != nullptr) {
    pool_->give_back(std::move(block_), bytes_, purpose_);
  } else {
    ignoring_failure([this] { block_.history.wait(); });
  }
}

std::shared_ptr<Allocation> Allocation::on_device(Stream& stream, size_t bytes, const Purpose& purpose) {
  Context& context = stream.context();
  auto allocation =
      std::make_shared<Allocation>(stream, context.device_pool(), bytes, *context.allocation_sites().locate(&purpose));
  allocation->never_written_.add({0, bytes});
  Recorder::note_allocation(allocation);
  return allocation;
}

std::shared_ptr<Allocation> Allocation::for_staging(Stream& stream, size_t bytes) {
  auto staging = std::make_shared<Allocation>(stream, stream.context().staging_pool(), bytes, purposes::kTemporary);
  staging->history().wait();
  return staging;
}

Submissions Allocation::pending_conflicts(ByteRange range, bool writes) {
  Submissions conflicts;
  const std::lock_guard ordering(context_->ordering_mutex());
  history().find_conflicts(range, writes, nullptr, conflicts);
  return conflicts;
}

RangeSet Allocation::unwritten() {
  const std::lock_guard ordering(context_->ordering_mutex());
  return never_written_;
}

void Allocation::add_sharer(std::shared_ptr<Sharer> sharer) {
  const std::lock_guard ordering(context_->ordering_mutex());
  sharers_.push_back(std::move(sharer));
}

void Allocation::remove_sharer(const std::shared_ptr<Sharer>& sharer) {
  const std::lock_guard ordering(context_->ordering_mutex());
  std::erase(sharers_, sharer);
}

LaunchSet Allocation::launches_behind(ByteRange range) {
  LaunchSet launches;
  const std::lock_guard ordering(context_->ordering_mutex());
  provenance_.collect(range, launches);
  return launches;
}

void Allocation::overwrite_in_parts(ByteRange range, FunctionRef<void()> write) {
  const LaunchSet before = launches_behind(range);
  write();
  if (!before.empty()) {
    const std::lock_guard ordering(context_->ordering_mutex());
    provenance_.remove(range, before);
  }
}

void Allocation::require_unpoisoned(ByteRange range) { require_no_fault(launches_behind(range)); }

}  // namespace belay
