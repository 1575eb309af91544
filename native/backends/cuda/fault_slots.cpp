#include "backends/cuda/fault_slots.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <span>

#include "base/error.h"

namespace belay::cuda {
namespace {

constexpr size_t kSlots = 256;

}  // namespace

FaultSlots::Slot::~Slot() {
  const std::lock_guard lock(slots_.mutex_);
  slots_.vacant_.push_back(index_);  // within its capacity, so this cannot throw
}

void FaultSlots::Slot::prepare(Queue& queue) const {
  if (std::ranges::any_of(std::span(record(), kRecordBytes), [](std::byte byte) { return byte != std::byte{0}; })) {
    queue.zero(stop_word(), kDeviceBytes);
    std::memset(record(), 0, kRecordBytes);
  }
}

FaultSlots::FaultSlots(Backend& backend)
    : records_(allocate(backend.staging_memory(), kSlots * kRecordBytes)),
      stop_words_(allocate(backend.device_memory(), kSlots * kDeviceBytes)),
      vacant_(kSlots) {
  std::iota(vacant_.begin(), vacant_.end(), 0);

  // So that each slot's first use zeroes its stop word. This byte is past what a record holds.
  std::memset(records_.get(), 0, kSlots * kRecordBytes);
  for (size_t slot = 1; slot <= kSlots; ++slot) {
    records_.get()[slot * kRecordBytes - 1] = std::byte{1};
  }
}

std::shared_ptr<FaultSlots::Slot> FaultSlots::take() {
  const std::lock_guard lock(mutex_);
  if (vacant_.empty()) {
    return nullptr;
  }
  auto slot = std::make_shared<Slot>(*this, vacant_.back());
  vacant_.pop_back();
  return slot;
}

FaultSlots::Owned FaultSlots::allocate(Memory& memory, size_t bytes) {
  Owned owned(memory.allocate(bytes), Release{&memory});
  if (!owned) {
    fail(BELAY_ERROR_OUT_OF_MEMORY, "there is no memory for a stream's fault records");
  }
  return owned;
}

}  // namespace belay::cuda
