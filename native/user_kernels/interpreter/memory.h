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

// One instruction's access in each of some lanes.
class LaneAccesses : Immovable {
 public:
  // Faults unless all are allowed.
  LaneAccesses(Warp& warp, Mask lanes, const Access& access, Address address);

  // Calls make(lane, place) for each lane in order, with the host's address.
  template <class Make>
  void make(const Make& make) const {
    if (lanes_ == kAllLanes && (watched_ == 0 || access_.action != checks::Action::kWrite)) {
#pragma GCC unroll 4
      for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
        make(lane, place_of(lane));
      }
      watch(0);
    } else {
      watch(make_and_compare(make));
    }
  }

 private:
  [[nodiscard]] std::byte* place_of(uint32_t lane) const { return reinterpret_cast<std::byte*>(places_.at[lane]); }
  [[nodiscard]] uint64_t address_of(uint32_t lane) const;

  // Gives the watched lanes that changed their bytes.
  [[nodiscard]] Mask make_and_compare(FunctionRef<void(uint32_t, std::byte*)> make) const;

  // Faults if an access was a race, or read what nothing wrote.
  void watch(Mask changed) const;
  void report(uint32_t lane, const RaceDetector::Finding& finding) const;

  Lanes places_;
  Lanes kept_bases_;
  Warp& warp_;
  const Access& access_;
  const Lanes* bases_;
  uint64_t offset_;
  Mask lanes_;
  Mask watched_ = 0;  // by the race checks
  Mask local_ = 0;
};

template <class Make>
void access_memory(Warp& warp, Mask lanes, const Access& access, Address address, const Make& make) {
  LaneAccesses(warp, lanes, access, address).make(make);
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
