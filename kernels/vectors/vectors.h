// From dot products between rows to cosines and distances, and from those to each row's best.
#pragma once

#include "kernels/common/common.h"
#include "kernels/expressions/reducers.h"

namespace belay::kernels {

inline constexpr u32 kVectorThreads = 256;

// Turns a matrix of dot products into scores, in place. Where a dot product cannot give an accurate one, because it
// cancelled, overflowed or underflowed, the score is computed afresh from the two rows.
template <class T>
struct Rescoring {
  Strided<T> scores;
  u64 rows;
  u64 columns;
  Strided<const T> left;
  Strided<const T> right;
  u64 depth;
  const T* left_norms;
  const T* right_norms;
  bool is_cosine;

  // Beneath this, products of elements lose bits to underflow.
  static constexpr T kTiny = sizeof(T) == sizeof(f32) ? T(0x1p-100) : T(0x1p-960);

  BELAY_SHARED void apply(u64 row, u64 column) const {
    T& score = scores(row, column);
    score = is_cosine ? cosine(score, row, column) : distance(score, row, column);
  }

  [[nodiscard]] BELAY_SHARED T cosine(T dot, u64 row, u64 column) const {
    const T a = left_norms[row];
    const T b = right_norms[column];
    if (a == 0 || b == 0) {
      return a * b;  // 0, unless the other row is not finite
    }
    const T value = isfinite(a * b) && a * b >= kTiny ? dot / (a * b) : scaled_cosine(row, column);
    return lesser(greater(value, T{-1}), T{1});
  }

  // With each row divided by its largest magnitude, no sum can overflow or vanish.
  [[nodiscard]] BELAY_SHARED T scaled_cosine(u64 row, u64 column) const {
    T left_scale = 0;
    T right_scale = 0;
    for (u64 k = 0; k < depth; ++k) {
      left_scale = greater(left_scale, fabs(left(row, k)));
      right_scale = greater(right_scale, fabs(right(column, k)));
    }
    T dot = 0;
    T left_squares = 0;
    T right_squares = 0;
    for (u64 k = 0; k < depth; ++k) {
      const T a = left(row, k) / left_scale;
      const T b = right(column, k) / right_scale;
      dot += a * b;
      left_squares += a * a;
      right_squares += b * b;
    }
    return dot / sqrt(left_squares * right_squares);
  }

  [[nodiscard]] BELAY_SHARED T distance(T dot, u64 row, u64 column) const {
    constexpr T kMostCancellation = 64;  // six bits
    const T squares = left_norms[row] * left_norms[row] + right_norms[column] * right_norms[column];
    const T squared = squares - 2 * dot;
    if (isfinite(squared) && squared >= squares / kMostCancellation && squared >= kTiny) {
      return sqrt(squared);
    }
    Norm<T> norm;
    for (u64 k = 0; k < depth; ++k) {
      norm.add(left(row, k) - right(column, k), k);
    }
    return norm.result(depth);
  }
};

// Merges a tile of scores into each row's sorted list of its best k. Tiles come from left to right.
template <class T>
struct Ranking {
  Strided<const T> scores;
  u64 rows;
  u64 columns;
  u64 first_column;  // how many each list has been offered so far
  T* best_scores;    // rows x k
  i64* best_indices;
  u32 k;
  bool least_is_best;

  // Strictly, so that of equal scores the earlier stays ahead.
  [[nodiscard]] BELAY_SHARED bool beats(T a, T b) const { return !(least_is_best ? a >= b : a <= b) && !isnan(a); }
};

}  // namespace belay::kernels
