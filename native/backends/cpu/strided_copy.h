#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "kernels/common/common.h"

namespace belay::cpu {

// Copies a matrix in host memory to one whose rows are contiguous.
template <class T>
void copy_strided(kernels::Strided<T> target, kernels::Strided<const T> source, uint64_t rows, uint64_t columns) {
  if (source.column_stride == 1) {
    for (uint64_t row = 0; row < rows; ++row) {
      std::memcpy(&target(row, 0), &source(row, 0), columns * sizeof(T));
    }
    return;
  }
  // A band of columns at a time, so that the source's cache lines are used up before they are evicted.
  constexpr uint64_t kBandColumns = 16;
  for (uint64_t left = 0; left < columns; left += kBandColumns) {
    const uint64_t right = std::min(columns, left + kBandColumns);
    for (uint64_t row = 0; row < rows; ++row) {
      for (uint64_t column = left; column < right; ++column) {
        std::memcpy(&target(row, column), &source(row, column), sizeof(T));  // T is only the elements' width
      }
    }
  }
}

}  // namespace belay::cpu
