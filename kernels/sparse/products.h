// The products of sparse matrices, as both back ends see them.
#pragma once

#include "kernels/common/common.h"

namespace belay::kernels {

// A row of more entries is cut into runs of this many, so that no unit of work is much longer than another.
inline constexpr u32 kRunLength = 64;

inline constexpr u32 kSparseThreads = 128;

// Consecutive ranges of entries, each of which has one sum.
struct Runs {
  const u32* starts;        // one more than there are runs
  const u32* destinations;  // null if run i is all of the product's row i
  u32 count;

  [[nodiscard]] BELAY_SHARED u32 length(u32 run) const { return starts[run + 1] - starts[run]; }

  // A row of the product, or beyond those a row of partial sums.
  [[nodiscard]] BELAY_SHARED u32 destination(u32 run) const {
    return destinations != nullptr ? destinations[run] : run;
  }
};

// Where a row of sums goes: row = alpha sums + beta row.
template <class T>
struct SumTarget {
  T* row;
  T alpha;
  T beta;

  // As in BLAS, what is scaled by 0 does not count, even if it is NaN.
  [[nodiscard]] BELAY_SHARED T updated(T sum, T before) const {
    const T scaled = alpha == 0 ? 0 : alpha * sum;
    return beta == 0 ? scaled : scaled + beta * before;
  }
};

// For each run, the sum over its entries of the value times the right matrix's row, added in the entries' order.
template <class T>
struct RunSums {
  Runs runs;
  const u32* columns;  // of the entries; null if entry i takes row i, with the value 1
  const T* values;
  const T* right;
  u64 right_stride;
  T* product;
  u64 product_stride;
  u32 product_rows;
  u32 width;    // of the right matrix, the product and the partial sums
  T* partials;  // contiguous
  T alpha;
  T beta;

  [[nodiscard]] BELAY_SHARED u32 column(u32 entry) const { return columns != nullptr ? columns[entry] : entry; }
  [[nodiscard]] BELAY_SHARED T value(u32 entry) const { return columns != nullptr ? values[entry] : 1; }
  [[nodiscard]] BELAY_SHARED const T* right_row(u32 row) const { return right + row * right_stride; }

  [[nodiscard]] BELAY_SHARED SumTarget<T> target_of(u32 run) const {
    const u64 row = runs.destination(run);
    return row < product_rows ? SumTarget<T>{product + row * product_stride, alpha, beta}
                              : SumTarget<T>{partials + (row - product_rows) * width, 1, 0};
  }
};

template <class T>
struct WideRunSums {
  RunSums<T> sums;
  u32 lanes;            // that share a run, each with a few columns of its own
  u32 blocks_per_tile;  // a tile is the columns that those lanes cover
};

// The consecutive entries that one group of lanes takes on a GPU.
inline constexpr u32 kSampledEntries = 4;

// For each entry, the dot product of one row of each of two matrices.
template <class T>
struct SampledDots {
  const u32* left_rows;
  const u32* right_rows;
  u32 count;
  u32 depth;
  const T* left;
  u64 left_stride;
  const T* right;
  u64 right_stride;
  T* dots;
  bool adds;  // to the dot products of earlier columns
  u32 lanes;  // that share an entry on a GPU: a power of two, at most a warp

  [[nodiscard]] BELAY_SHARED const T* left_of(u64 entry) const { return left + left_rows[entry] * left_stride; }
  [[nodiscard]] BELAY_SHARED const T* right_of(u64 entry) const { return right + right_rows[entry] * right_stride; }
  BELAY_SHARED void put(u64 entry, T dot) const { dots[entry] = adds ? dots[entry] + dot : dot; }
};

}  // namespace belay::kernels
