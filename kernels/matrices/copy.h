#pragma once

#include "kernels/common/common.h"

namespace belay::kernels {

inline constexpr u32 kCopyThreads = 256;
inline constexpr u32 kCopyTileEdge = kWarpThreads;

// `T` is the unsigned type of the elements' width. The target's rows are contiguous.
template <class T>
struct CopyArguments {
  Strided<T> target;
  Strided<const T> source;
  u64 rows;
  u64 columns;
};

}  // namespace belay::kernels
