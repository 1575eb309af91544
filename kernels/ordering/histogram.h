#pragma once

#include "kernels/common/numbers.h"
#include "kernels/ordering/sorting.h"

namespace belay::kernels {

// Bins of equal width. Each holds its lower edge, and the last its upper one too.
struct Bins {
  static constexpr u32 kNone = ~u32{0};

  f64 low;
  f64 high;
  f64 width;
  f64 per_unit;
  u32 count;

  // As NumPy does, this corrects the estimate by the edges themselves, so that rounding cannot misplace a value.
  [[nodiscard]] BELAY_SHARED u32 bin_of(f64 value) const {
    if (!(value >= low && value <= high)) {  // NOLINT(readability-simplify-boolean-expr): NaN fails both
      return kNone;
    }
    const u32 bin = lesser(static_cast<u32>((value - low) * per_unit), count - 1);
    const f64 number = bin;
    if (value < number * width + low) {
      return bin - 1;
    }
    return bin + 1 < count && value >= (number + 1) * width + low ? bin + 1 : bin;
  }
};

inline constexpr u32 kHistogramThreads = 256;

// Adds to counts that start as zeros.
struct Histogram {
  Lines source;
  u64 lines;
  u64 length;
  u64 segment_length;  // a line is shared out in segments
  u64 segments;
  bool is_buffered;  // each segment counts into private bins, and then adds those to the line's
  Bins bins;
  u64* counts;  // [line][bin]
};

}  // namespace belay::kernels
