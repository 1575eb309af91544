// The limits on users' modules. docs/limits.md states the same ones.
#pragma once

#include <cstdint>

namespace belay::limits {

// Of a source and its in-memory headers together.
inline constexpr uint64_t kSourceBytes = uint64_t{16} << 20;

// The number of tokens so far in all the statements and brackets that enclose one point. NVRTC takes up to 2.7 KiB of
// stack for each, and has 256 MiB.
inline constexpr uint64_t kSourceNesting = 50'000;

// CUDA's own, for all of one kernel's parameters.
inline constexpr uint64_t kParameterBytes = 32'764;

// Of a cubin or a fatbin.
inline constexpr uint64_t kBinaryBytes = uint64_t{1} << 30;

// A symbol beyond these is not demangled: it is its own name, and its kernel has only sizes and kinds.
inline constexpr uint64_t kSymbolBytes = uint64_t{1} << 18;
inline constexpr uint64_t kSymbolNesting = 96;
inline constexpr uint64_t kDemangledBytes = uint64_t{4} << 20;  // of all its parts together

}  // namespace belay::limits
