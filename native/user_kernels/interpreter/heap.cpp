#include "user_kernels/interpreter/heap.h"

#include <algorithm>

#include "base/error.h"
#include "system/system.h"
#include "user_kernels/interpreter/address_space.h"

namespace belay::interpreter {
namespace {

// After each piece, so that a small overrun misses the next.
constexpr uint64_t kRedZoneBytes = 16;

}  // namespace

uint64_t Heap::resize(uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  if (memory_ == nullptr) {
    bytes_ = bytes;
  }
  return bytes_;
}

void Heap::prepare() {
  const std::lock_guard lock(mutex_);
  if (memory_ == nullptr) {
    memory_ = system::allocate_aligned(bytes_);
  }
  if (memory_ == nullptr) {
    fail(BELAY_ERROR_OUT_OF_MEMORY, "the host has no room for the kernels' heap of {}", describe_bytes(bytes_));
  }
}

std::optional<uint64_t> Heap::find_room(uint64_t from, uint64_t bytes, uint64_t alignment) const {
  for (auto next = live_.lower_bound(from);; ++next) {
    const uint64_t start = round_up(from, alignment);
    if (start + bytes + kRedZoneBytes <= (next == live_.end() ? bytes_ : next->first)) {
      return start;
    }
    if (next == live_.end()) {
      return std::nullopt;
    }
    from = next->first + next->second + kRedZoneBytes;
  }
}

std::optional<Heap::Piece> Heap::allocate(uint64_t bytes, uint64_t alignment) {
  const std::lock_guard lock(mutex_);
  if (bytes > bytes_ || alignment > bytes_) {
    return std::nullopt;
  }
  alignment = std::max(std::bit_ceil(alignment), kStorageAlignment);
  std::optional<uint64_t> start = find_room(next_, bytes, alignment);
  if (!start) {
    start = find_room(0, bytes, alignment);
  }
  if (!start) {
    return std::nullopt;
  }
  live_.emplace(*start, bytes);
  next_ = *start + bytes + kRedZoneBytes;
  std::fill_n(memory_ + *start, bytes, kUndefinedByte);
  return Piece{windows::kHeap + *start, {memory_ + *start, bytes}};
}

bool Heap::release(uint64_t address) {
  const std::lock_guard lock(mutex_);
  return live_.erase(address - windows::kHeap) != 0;
}

std::optional<Heap::Piece> Heap::piece_at(uint64_t address) const {
  const std::lock_guard lock(mutex_);
  const auto after = live_.upper_bound(address - windows::kHeap);
  if (after == live_.begin()) {
    return std::nullopt;
  }
  const auto [start, bytes] = *std::prev(after);
  return Piece{windows::kHeap + start, {memory_ + start, bytes}};
}

}  // namespace belay::interpreter
