// The limits on PTX text. docs/limits.md states the same ones.
#pragma once

#include <cstdint>

namespace belay::limits {

inline constexpr uint64_t kPtxBytes = uint64_t{64} << 20;
inline constexpr uint64_t kPtxFunctions = 32'768;

// Of blocks, and of brackets in an operand.
inline constexpr uint64_t kPtxNesting = 64;

inline constexpr uint64_t kPtxVariableBytes = uint64_t{1} << 40;

}  // namespace belay::limits
