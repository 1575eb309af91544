// Both kernels make one pass over a tile of scores, and are bound by memory bandwidth.
#include "kernels/vectors/vectors.h"

namespace belay::kernels {

// A thread per score.
template <class T>
__global__ void __launch_bounds__(kVectorThreads) rescore(const Rescoring<T> rescoring) {
  for (u64 index = grid_thread_index(); index < rescoring.rows * rescoring.columns; index += grid_threads()) {
    const u64 row = index / rescoring.columns;
    rescoring.apply(row, index - row * rescoring.columns);
  }
}

// One row's sorted list. A whole warp works on it together.
template <class T>
class BestList {
 public:
  __device__ BestList(const Ranking<T>& ranking, u64 row)
      : ranking_(ranking),
        scores_(ranking.best_scores + row * ranking.k),
        indices_(ranking.best_indices + row * ranking.k),
        size_(lesser<u64>(ranking.k, ranking.first_column)),
        last_(size_ > 0 ? scores_[size_ - 1] : T{0}) {}

  __device__ bool wants(T score) const { return size_ < ranking_.k || ranking_.beats(score, last_); }

  // The entries that it beats move back by one, a warp's worth at a time from the end.
  __device__ void insert(T score, i64 index) {
    size_ = lesser(size_ + 1, ranking_.k);
    u32 place = size_ - 1;
    for (u32 moved = kWarpThreads; moved == kWarpThreads; place -= moved) {
      const u32 from = place - 1 - lane_index();
      const bool moves = lane_index() < place && ranking_.beats(score, scores_[from]);
      const T own_score = moves ? scores_[from] : T{0};
      const i64 own_index = moves ? indices_[from] : 0;
      __syncwarp();
      if (moves) {
        scores_[from + 1] = own_score;
        indices_[from + 1] = own_index;
      }
      moved = __popc(__ballot_sync(~0U, moves));
    }
    __syncwarp();
    if (lane_index() == 0) {
      scores_[place] = score;
      indices_[place] = index;
    }
    __syncwarp();
    last_ = scores_[size_ - 1];
    __syncwarp();
  }

 private:
  const Ranking<T>& ranking_;
  T* scores_;
  i64* indices_;
  u32 size_;
  T last_;
};

// A warp per row. Once the list is full, few scores beat its last, and the rest cost a load and a vote.
template <class T>
__global__ void __launch_bounds__(kVectorThreads) rank(const Ranking<T> ranking) {
  const u64 row = grid_thread_index() / kWarpThreads;
  if (row >= ranking.rows) {
    return;
  }
  BestList<T> best(ranking, row);
  for (u64 first = 0; first < ranking.columns; first += kWarpThreads) {
    const bool exists = first + lane_index() < ranking.columns;
    const T own = exists ? ranking.scores(row, first + lane_index()) : T{0};
    for (u32 offers = __ballot_sync(~0U, exists && best.wants(own)); offers != 0; offers &= offers - 1) {
      const u32 lane = __ffs(offers) - 1;
      if (const T score = __shfl_sync(~0U, own, lane); best.wants(score)) {
        best.insert(score, ranking.first_column + first + lane);
      }
    }
  }
}

}  // namespace belay::kernels
