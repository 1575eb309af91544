// A register's values in a warp, and the loops over them that are built for each instruction set.
#pragma once

#include <cstddef>
#include <cstdint>

#include "backends/cpu/instruction_set.h"

namespace belay::interpreter {

inline constexpr uint32_t kWarpSize = 32;

// A bit for each lane.
using Mask = uint32_t;
inline constexpr Mask kAllLanes = ~Mask{0};

// A value of any type lies in the low bits of its lane, and the bits above it mean nothing. A predicate has one bit.
struct alignas(64) Lanes {
  uint64_t at[kWarpSize];
};

using FastFormula = void (*)(Lanes& target, const Lanes& a, const Lanes& b, const Lanes& c, Mask lanes);

// Stands in for the general formula of one common instruction, and gives the same bits.
struct FastPath {
  const char* spelling;
  FastFormula formula;
};

// Turns addresses that lie in one array into the host's.
struct Translation {
  uint64_t offset;  // for each base
  uint64_t address_bits;
  uint64_t misaligned_bits;
  uint64_t first;
  uint64_t count;  // of the addresses from `first` at which an access fits
  uint64_t host;   // of `first`, in lane 0
  uint64_t lane_bytes;
};

struct LaneLoops {
  const FastPath* fast_paths;
  size_t fast_path_count;
  Mask (*true_lanes)(const Lanes& predicate);

  // Sets the places of the lanes, and gives those of them whose address does not fit.
  Mask (*translate)(Lanes& places, const Lanes& bases, Mask lanes, const Translation& translation);
};

BELAY_SIMD_TABLE(LaneLoops, lane_loops)

}  // namespace belay::interpreter
