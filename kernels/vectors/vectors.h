// From dot products between rows to cosines and distances, and from one tile's best scores to those of all.
#pragma once

#include "kernels/common/numbers.h"
#include "kernels/common/tasks.h"
#include "kernels/expressions/reducers.h"
#include "kernels/ordering/sorting.h"

namespace belay::kernels {

inline constexpr u32 kVectorThreads = 256;

// Up to this many left rows are scored in one pass over the right.
inline constexpr u32 kFewQueries = 8;

enum class VectorMetric : u32 { kDot, kCosine, kDistance };

// Scores a rectangle of pairs of rows. Where a dot product cannot give an accurate score, because it cancelled,
// overflowed or underflowed, the score is computed afresh from the two rows.
template <class T>
struct Scoring {
  using Score = Computed<T>;

  Strided<Score> scores;
  u64 rows;
  u64 columns;
  Strided<const T> left;
  Strided<const T> right;
  u64 depth;
  const Score* left_norms;
  const Score* right_norms;
  VectorMetric metric;

  // Beneath this, products of elements lose bits to underflow.
  static constexpr Score kTiny = sizeof(Score) == sizeof(f32) ? Score(0x1p-100) : Score(0x1p-960);

  // A right row's norm, from a plain sum of its squares unless that overflowed or may have underflowed.
  [[nodiscard]] BELAY_SHARED Score norm_from(Score squares, u64 column) const {
    if (!isinf(squares) && !(squares < kTiny)) {
      return sqrt(squares);
    }
    Norm<Score> norm;
    for (u64 k = 0; k < depth; ++k) {
      norm.add(right(column, k), k);
    }
    return norm.result(depth);
  }

  // For a metric other than the dot product.
  [[nodiscard]] BELAY_SHARED Score from_dot(Score dot, Score right_norm, u64 row, u64 column) const {
    const Score a = left_norms[row];
    const Score b = right_norm;
    if (metric == VectorMetric::kCosine) {
      if (a == 0 || b == 0) {
        return a * b;  // 0, unless the other row is not finite
      }
      const Score value = isfinite(a * b) && a * b >= kTiny ? dot / (a * b) : scaled_cosine(row, column);
      return lesser(greater(value, Score{-1}), Score{1});
    }
    constexpr Score kMostCancellation = 64;  // six bits
    const Score squares = a * a + b * b;
    const Score squared = squares - 2 * dot;
    const bool is_accurate = isfinite(squared) && squared >= squares / kMostCancellation && squared >= kTiny;
    return is_accurate ? sqrt(squared) : direct_distance(row, column);
  }

  // With each row divided by its largest magnitude, no sum can overflow or vanish.
  [[nodiscard]] BELAY_SELDOM Score scaled_cosine(u64 row, u64 column) const {
    Score left_scale = 0;
    Score right_scale = 0;
    for (u64 k = 0; k < depth; ++k) {
      left_scale = greater(left_scale, fabs(Score{left(row, k)}));
      right_scale = greater(right_scale, fabs(Score{right(column, k)}));
    }
    Score dot = 0;
    Score left_squares = 0;
    Score right_squares = 0;
    for (u64 k = 0; k < depth; ++k) {
      const Score a = left(row, k) / left_scale;
      const Score b = right(column, k) / right_scale;
      dot += a * b;
      left_squares += a * a;
      right_squares += b * b;
    }
    return dot / sqrt(left_squares * right_squares);
  }

  [[nodiscard]] BELAY_SELDOM Score direct_distance(u64 row, u64 column) const {
    Norm<Score> norm;
    for (u64 k = 0; k < depth; ++k) {
      norm.add(left(row, k) - right(column, k), k);
    }
    return norm.result(depth);
  }
};

template <class T>
struct FewQueries {
  Scoring<T> scoring;  // with no right norms
  u32 lanes;           // that share a right row: a power of two, at most a warp
};

template <class T>
struct BestOfDots {
  Scoring<T> scoring;
  Picking picking;  // from the dot products
};

// Each left row has a list of 2k candidates: the best of one tile of right rows, and then the best of all later tiles.
// So among equal scores the lower index comes first.
template <class T>
struct Candidates {
  u64 rows;
  u64 k;
  T* scores;     // [row][2k]
  i64* indices;  // the tile's count from its own first row
  T* best_scores;
  i64* best_indices;
};

// Fills the second half of each list with the best so far. Before the first tile it fills in NaN, which sorts last and,
// being later in the list, loses ties too.
template <class T>
struct ListBest {
  using Element = T;
  static constexpr const char* kName = "ListBest";
  static constexpr const char* kFile = "vectors/vectors.h";
  Candidates<T> all;
  bool has_best;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(all.rows * all.k, [&](u64 index) {
      const u64 place = index + (index / all.k + 1) * all.k;
      all.scores[place] = has_best ? all.best_scores[index] : T{same_bits<f32>(~u32{0})};
      all.indices[place] = has_best ? all.best_indices[index] : 0;
    });
  }
};

// Turns the best candidates' places in their list into rows of the right matrix.
template <class T>
struct NameBest {
  using Element = T;
  static constexpr const char* kName = "NameBest";
  static constexpr const char* kFile = "vectors/vectors.h";
  Candidates<T> all;
  i64 first_of_tile;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(all.rows * all.k, [&](u64 index) {
      const auto place = static_cast<u64>(all.best_indices[index]);
      all.best_indices[index] = all.indices[index / all.k * 2 * all.k + place] + (place < all.k ? first_of_tile : 0);
    });
  }
};

}  // namespace belay::kernels
