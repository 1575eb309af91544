// A kernel's address space. Its addresses are never raw host addresses, so it can reach only what a lookup here finds.
//
// The top 16 bits of a generic address are a tag. For an argument, the tag is a hash of the array's address and size,
// and the other bits are the host address. Every other tag names a window, in which variables lie far apart so that an
// overrun of one misses the next.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "user_kernels/interpreter/interpreter.h"
#include "user_kernels/ptx/module.h"

namespace belay::interpreter {

inline constexpr uint32_t kTagShift = 48;
inline constexpr uint64_t kOffsetBits = (uint64_t{1} << kTagShift) - 1;
inline constexpr uint64_t kVariableSpacing = kMiB;

// Every piece of the host's memory starts on such a boundary, so an aligned address is aligned there too.
inline constexpr uint64_t kStorageAlignment = 16;

// Shared, local and heap memory are filled with this, so that reading them uninitialised gives visibly wrong results.
inline constexpr std::byte kUndefinedByte{0xCD};

namespace windows {
constexpr uint64_t numbered(uint64_t number) { return (0x7F00 + number) << kTagShift; }

// Instructions that name one of these spaces use 32-bit offsets in its window.
inline constexpr uint64_t kShared = numbered(1);
inline constexpr uint64_t kLocal = numbered(2);
inline constexpr uint64_t kParameter = numbered(3);
inline constexpr uint64_t kConstant = numbered(4);

inline constexpr uint64_t kVariables = numbered(5);
inline constexpr uint64_t kHeap = numbered(6);
inline constexpr uint64_t kFunctions = numbered(7);
inline constexpr uint64_t kGridWorkspace = numbered(8);

constexpr uint64_t of(uint64_t address) { return address & ~kOffsetBits; }

// 0 for global and generic addresses.
uint64_t of(ptx::Space space);
}  // namespace windows

// A block's shared memory starts with a part that the toolkit's headers use.
inline constexpr uint64_t kReservedSharedBytes = kKiB;

inline constexpr uint64_t kStackStart = windows::kLocal + kVariableSpacing;

// An array, and where the host has it.
struct Extent {
  uint64_t address = 0;
  uint64_t bytes = 0;
  std::byte* data = nullptr;
  bool is_writable = false;
  bool can_race = false;  // the launch may write these bytes, through this array or another

  [[nodiscard]] bool holds(uint64_t first, uint64_t count) const {
    return first - address <= bytes && count <= bytes - (first - address);
  }
};

// One that stays where it is for a whole launch.
struct Segment : Extent {
  std::string_view symbol{};
  std::optional<size_t> region{};
  uint64_t shared_offset = 0;  // in a block's shared memory, which stands for `data`
};

class AddressSpace : Immovable {
 public:
  explicit AddressSpace(const Launch& launch);

  // The segment that the address was derived from, whether or not it lies inside; null if that cannot be told.
  [[nodiscard]] const Segment* owner_of(uint64_t address, uint64_t bytes) const;

  // Of each block.
  [[nodiscard]] uint64_t shared_bytes() const { return shared_bytes_; }

 private:
  struct alignas(kStorageAlignment) Unit {
    std::array<std::byte, kStorageAlignment> bytes;
  };

  void add_regions(std::span<const checks::Region> regions);
  void add_parameters(const Launch& launch);
  void add_shared(const Launch& launch);

  std::vector<Segment> segments_;  // by address
  std::vector<Unit> parameters_;
  uint64_t shared_bytes_ = 0;
  Unit grid_workspace_{};
};

}  // namespace belay::interpreter
