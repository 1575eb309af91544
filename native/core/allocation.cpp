#include "core/allocation.h"

#include "core/context.h"

namespace belay {

Allocation::Allocation(Stream& stream, MemoryPool& pool, size_t bytes, Purpose purpose)
    : context_(stream.context().shared_from_this()),
      pool_(pool),
      bytes_(bytes),
      purpose_(purpose),
      block_(pool.take(bytes, purpose, stream)) {}

std::shared_ptr<Allocation> Allocation::on_device(Stream& stream, size_t bytes, Purpose purpose) {
  auto allocation = std::make_shared<Allocation>(stream, stream.context().device_pool(), bytes, purpose);
  allocation->never_written_.add({0, bytes});
  return allocation;
}

std::unique_ptr<Allocation> Allocation::for_staging(Stream& stream, size_t bytes) {
  auto staging = std::make_unique<Allocation>(stream, stream.context().staging_pool(), bytes, Purpose::kTemporary);
  staging->history().wait();
  return staging;
}

Submissions Allocation::pending_writes(ByteRange range) {
  Submissions writes;
  const std::lock_guard ordering(context_->ordering_mutex());
  history().find_conflicts(range, false, writes);
  return writes;
}

}  // namespace belay
