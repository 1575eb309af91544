// Prefix sums along lines, in two passes. The first totals each segment. The second scans each segment, starting from
// the prefix sum of those totals. A single pass would add floats in an order that depends on timing.
#pragma once

#include "kernels/common/numbers.h"
#include "kernels/ordering/sorting.h"

namespace belay::kernels {

inline constexpr u32 kScanThreads = 256;
inline constexpr u32 kScanSegment = 1024;
inline constexpr u32 kScanWidth = 4;  // the neighbours that a lane takes at a time

template <class T>
using Summed = Either<kIsFloating<T>, T, u64>;

// -0 for floats, which unlike 0 changes no number that it is added to.
template <class T>
BELAY_SHARED Total<T> empty_total() {
  return -Total<T>{0};
}

template <class T>
BELAY_SHARED Total<T> as_total(T value) {
  return static_cast<Total<T>>(static_cast<Computed<T>>(value));  // NOLINT(*-signed-char-misuse): a number
}

struct Scan {
  Lines source;
  u64 lines;
  u64 length;
  u64 segments;
  u32 lanes;     // that share a segment on a GPU: a power of two, at most a warp
  void* totals;  // [line][segment]; the second pass needs none if there is one segment
  void* target;  // contiguous, of Summed<T>

  template <class T>
  [[nodiscard]] BELAY_SHARED Total<T> total_before(u64 line, u64 segment) const {
    return segment == 0 ? empty_total<T>() : static_cast<const Total<T>*>(totals)[line * segments + segment - 1];
  }
};

// Keeps the elements of a column, or their positions, for which a flag is set.
struct Compaction {
  const u8* flags;  // 0 or 1
  u64 length;
  u64 segments;
  const u64* totals;   // the running sums of the segments' flags
  const void* column;  // null for the positions
  u64 column_stride;
  void* target;
  u64 room;  // of the target

  [[nodiscard]] BELAY_SHARED u64 first_place(u64 segment) const { return segment == 0 ? 0 : totals[segment - 1]; }

  template <class Word>
  [[nodiscard]] BELAY_SHARED Word element(u64 position) const {
    return column == nullptr ? static_cast<Word>(position) : static_cast<const Word*>(column)[position * column_stride];
  }
};

}  // namespace belay::kernels
