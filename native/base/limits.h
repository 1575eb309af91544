// The limits that a caller can reach. Those on users' code are in user_kernels/. docs/limits.md states them all.
#pragma once

#include <cstdint>

namespace belay::limits {

inline constexpr uint64_t kHandles = uint64_t{1} << 24;
inline constexpr uint64_t kArrayBytes = uint64_t{1} << 48;
inline constexpr uint64_t kCpuThreads = 1024;

// Belay's own kernels that stay loaded on one GPU. Exceeding this is no error: the least recently used is unloaded.
inline constexpr uint64_t kLoadedKernels = 1024;

// Nor is exceeding these: later sites go unnamed, and later spans are in a profile's table but not in its trace.
inline constexpr uint64_t kAllocationSites = 4096;
inline constexpr uint64_t kTracedSpans = 200'000;

inline constexpr uint64_t kExpressionNodes = 256;

// Matrices and scalars together. They travel in a launch's 4 KiB of parameters.
inline constexpr uint64_t kExpressionInputs = 128;

// The values that are sorted together, and the indices of one scatter. Positions among them have 32 bits.
inline constexpr uint64_t kSortedValues = 4'000'000'000;

// The rows, columns or triples of a sparse matrix. Its indices have 32 bits, and so do sums of two.
inline constexpr uint64_t kSparseExtent = INT32_MAX;

inline constexpr uint64_t kHistogramBins = uint64_t{1} << 30;

// The arguments of a launch, with the members of its tables and structs.
inline constexpr uint64_t kLaunchArguments = uint64_t{1} << 16;

inline constexpr uint64_t kRecordedCalls = uint64_t{1} << 16;

// Neurons, inputs or outputs.
inline constexpr uint64_t kNetworkExtent = uint64_t{1} << 24;

// Of a saved network or population. The format's own reader accepts no more.
inline constexpr uint64_t kFileHeaderBytes = 100'000'000;

inline constexpr uint64_t kPopulation = uint64_t{1} << 24;
inline constexpr uint64_t kLayers = 4096;
inline constexpr uint64_t kTournament = 1024;

inline constexpr uint64_t kStringsPerSet = uint64_t{1} << 30;
inline constexpr uint64_t kCodePointsPerSet = uint64_t{1} << 31;

// A float holds every length up to this exactly, so a similarity is one correctly rounded division.
inline constexpr uint64_t kStringLength = uint64_t{1} << 24;

inline constexpr uint64_t kDefaultMatches = 100'000'000;

}  // namespace belay::limits
