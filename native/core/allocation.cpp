#include "core/allocation.h"

#include "core/context.h"

namespace belay {

Allocation::Allocation(Context& context, MemoryPool& pool, size_t bytes, Purpose purpose, const Stream* stream)
    : context_(context.shared_from_this()),
      pool_(pool),
      bytes_(bytes),
      purpose_(purpose),
      block_(pool.take(bytes, purpose, stream)) {}

std::shared_ptr<Allocation> Allocation::on_device(Stream& stream, size_t bytes, Purpose purpose) {
  Context& context = stream.context();
  return std::make_shared<Allocation>(context, context.device_pool(), bytes, purpose, &stream);
}

std::unique_ptr<Allocation> Allocation::for_staging(Context& context, size_t bytes) {
  auto staging = std::make_unique<Allocation>(context, context.staging_pool(), bytes, Purpose::kTemporary, nullptr);
  staging->history().wait();
  staging->set_initialised_bytes(bytes);  // the host writes it, out of the ordering's sight
  return staging;
}

Submissions Allocation::pending_writes(ByteRange range) {
  Submissions writes;
  const std::lock_guard ordering(context_->ordering_mutex());
  history().find_conflicts(range, false, writes);
  return writes;
}

}  // namespace belay
