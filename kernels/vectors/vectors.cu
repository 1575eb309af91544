// Cosines, distances and best scores between rows. These kernels are bound by memory bandwidth.
#include "kernels/ordering/pick.cu"
#include "kernels/vectors/vectors.h"

namespace belay::kernels {

// Calls visit(index, row, column, score) for a thread's scores, which lie a block apart.
template <u32 Count, class T, class Visitor>
__device__ __forceinline__ void for_each_score(const Scoring<T>& scoring, u64 row, u64 column, Visitor visit) {
  const u32 short_row = lesser<u64>(scoring.columns, kVectorThreads + 1);
  const u32 row_step = kVectorThreads / short_row;
  const u32 column_step = kVectorThreads % short_row;
#pragma unroll
  for (u32 index = 0; index < Count; ++index) {
    if (row < scoring.rows) {
      visit(index, row, column, scoring.scores.data[row * scoring.scores.row_stride + column]);
    }
    column += column_step;
    const bool wraps = column >= scoring.columns;
    column -= wraps ? scoring.columns : 0;
    row += row_step + (wraps ? 1 : 0);
  }
}

// Turns dot products into scores, in place. A thread takes a few, and loads them all first.
template <class T, u32 Count>
__global__ void __launch_bounds__(kVectorThreads) rescore(const BELAY_IN_PLACE Scoring<T> scoring) {
  const u64 first = u64{blockIdx.x} * kVectorThreads * Count + threadIdx.x;
  const u64 first_row = first / scoring.columns;
  const u64 first_column = first - first_row * scoring.columns;
  Computed<T> dots[Count];
  for_each_score<Count>(scoring, first_row, first_column,
                        [&](u32 index, u64, u64, Computed<T> dot) { dots[index] = dot; });
  for_each_score<Count>(scoring, first_row, first_column, [&](u32 index, u64 row, u64 column, Computed<T>& score) {
    score = scoring.from_dot(dots[index], scoring.right_norms[column], row, column);
  });
}

// Selects among the scores as it makes them from the dot products, and so never stores the rest.
template <class T>
__global__ void __launch_bounds__(kPickThreads) pick_scores(const BELAY_IN_PLACE BestOfDots<T> arguments) {
  using Score = Computed<T>;
  using Word = Either<sizeof(Score) == sizeof(u32), u32, u64>;
  const Scoring<T>& scoring = arguments.scoring;
  pick_by<Word>(arguments.picking, [&](Word dot, u64 row, u32 column) {
    return same_bits<Word>(scoring.from_dot(same_bits<Score>(dot), scoring.right_norms[column], row, column));
  });
}

// A few lanes share each right row, and get its norm and its dot product with each left row from one reading of it.
template <class T, u32 Queries>
__global__ void __launch_bounds__(kVectorThreads) score_few(const BELAY_IN_PLACE FewQueries<T> arguments) {
  using Score = Computed<T>;
  constexpr u32 kWidth = Values<T>::kWidth;
  constexpr u32 kLoads = 4;
  const auto& [scoring, lanes] = arguments;
  const u64 column = grid_thread_index() >> (__ffs(lanes) - 1);
  const u32 lane = threadIdx.x & (lanes - 1);
  const u32 pieces = column < scoring.columns ? scoring.depth / kWidth : 0;
  const auto* const right = reinterpret_cast<const Values<T>*>(&scoring.right(column, 0));

  Score dots[Queries] = {};
  Score squares = 0;
  Score largest = 0;
  for (u32 first = lane; first < pieces; first += kLoads * lanes) {
    Values<T> loaded[kLoads];
#pragma unroll
    for (u32 load = 0; load < kLoads; ++load) {
      if (first + load * lanes < pieces) {
        loaded[load] = right[first + load * lanes];
      }
    }
#pragma unroll
    for (u32 load = 0; load < kLoads; ++load) {
      if (first + load * lanes >= pieces) {
        break;
      }
#pragma unroll
      for (u32 row = 0; row < Queries; ++row) {
        const Values<T> query = reinterpret_cast<const Values<T>*>(&scoring.left(row, 0))[first + load * lanes];
#pragma unroll
        for (u32 index = 0; index < kWidth; ++index) {
          dots[row] = fma(Score{query.at[index]}, Score{loaded[load].at[index]}, dots[row]);
        }
      }
      if (scoring.metric != VectorMetric::kDot) {
#pragma unroll
        for (const Score value : loaded[load].at) {
          squares = fma(value, value, squares);
          largest = fmax(largest, fabs(value));
        }
      }
    }
  }
  for (u32 distance = lanes / 2; distance > 0; distance /= 2) {
#pragma unroll
    for (Score& dot : dots) {
      dot += __shfl_xor_sync(~0U, dot, distance);
    }
    squares += __shfl_xor_sync(~0U, squares, distance);
    largest = fmax(largest, __shfl_xor_sync(~0U, largest, distance));
  }
  if (lane != 0 || column >= scoring.columns) {
    return;
  }

  // That covers the dot product, which needs no norm, and keeps rows of zeros off the slow path.
  const Score norm = largest == 0 ? squares : scoring.norm_from(squares, column);
#pragma unroll
  for (u32 row = 0; row < Queries; ++row) {
    scoring.scores(row, column) =
        scoring.metric == VectorMetric::kDot ? dots[row] : scoring.from_dot(dots[row], norm, row, column);
  }
}

}  // namespace belay::kernels
