// A kernel's accesses to memory, each checked before it is made.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "user_kernels/interpreter/block.h"

namespace belay::interpreter {

struct Access {
  static constexpr uint32_t kMaxBytes = 256;

  checks::Action action = checks::Action::kRead;
  ptx::Space space = ptx::Space::kGeneric;
  uint32_t bytes = 0;
  uint32_t alignment = 1;  // a power of two
  uint32_t element_bytes = 1;
  bool is_strong = false;  // atomic or volatile, so that it races only with plain ones
};

// Memory that allows an access. Each thread has its own copy of a local variable, `lane_bytes` after the last.
struct Extent {
  uint64_t address = 0;
  uint64_t starts = 0;  // how many addresses from there the access can start at
  std::byte* data = nullptr;
  uint64_t lane_bytes = 0;
  bool is_watched = false;  // by the race checks
};

// Faults if there is none.
Extent extent_for(Warp& warp, uint32_t lane, const Access& access, uint64_t address);

// Calls `make`, and faults if that was a race or read what nothing wrote.
void watch(Warp& warp, uint32_t lane, const Access& access, uint64_t address, std::byte* place,
           FunctionRef<void()> make);

// Calls make(lane, place) for each lane in order, with the host's address of address_of(lane).
template <class AddressOf, class Make>
void access_memory(Warp& warp, Mask lanes, const Access& access, const AddressOf& address_of, const Make& make) {
  const uint64_t window = windows::of(access.space);
  const uint64_t address_bits = window == 0 ? UINT64_MAX : UINT32_MAX;
  const uint64_t misaligned_bits = access.alignment - 1;
  Extent extent;
  for (; lanes != 0; lanes &= lanes - 1) {
    const uint32_t lane = first_lane(lanes);
    const uint64_t address = window | (address_of(lane) & address_bits);
    if (address - extent.address >= extent.starts || (address & misaligned_bits) != 0) [[unlikely]] {
      extent = extent_for(warp, lane, access, address);
    }
    std::byte* const place = extent.data + (address - extent.address) + lane * extent.lane_bytes;
    if (extent.is_watched) [[unlikely]] {
      watch(warp, lane, access, address, place, [&make, lane, place] { make(lane, place); });
    } else {
      make(lane, place);
    }
  }
}

// Other blocks, on other host threads, may be using the same memory.
template <class T>
std::atomic_ref<T> word_at(std::byte* place) {
  return std::atomic_ref(*reinterpret_cast<T*>(place));
}

// For widths of 1, 2, 4 and 8 bytes.
uint64_t load_word(std::byte* place, uint32_t bytes);
void store_word(std::byte* place, uint32_t bytes, uint64_t value);

// One thread's read.
uint64_t read_word(Warp& warp, uint32_t lane, uint64_t generic_address, uint32_t bytes);

void fence(Warp& warp, Mask lanes);

}  // namespace belay::interpreter
