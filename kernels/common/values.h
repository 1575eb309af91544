// Consecutive elements that a thread loads or stores as one vector access, or as several of 16 bytes.
#pragma once

#include "kernels/common/common.h"

namespace belay::kernels {

inline constexpr u32 kWidestAccessBytes = 16;

template <class T, u32 Width = kWidestAccessBytes / sizeof(T)>
struct alignas(sizeof(T) * Width < kWidestAccessBytes ? sizeof(T) * Width : kWidestAccessBytes) Values {
  static constexpr u32 kWidth = Width;

  // Null if `first` is not aligned for that.
  BELAY_SHARED static Values* starting_at(T* first) {
    return reinterpret_cast<u64>(first) % alignof(Values) == 0 ? reinterpret_cast<Values*>(first) : nullptr;
  }

  T at[Width];
};

}  // namespace belay::kernels
