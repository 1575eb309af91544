#include <algorithm>

#include "families/vectors/engine.h"

namespace belay::vectors {
namespace {

constexpr uint64_t kScoresPerTask = 32 * kKiB;

// Calls visit(job, row) for each row of a tile.
template <class Jobs, class Visitor>
void for_each_row(Work& work, const Jobs& jobs, Accesses accesses, const Visitor& visit) {
  const auto loop = [=](ThreadPool& threads) {
    const auto run = [&](const auto& job) {
      threads.for_each_piece(job.rows, divide_up(kScoresPerTask, job.columns), [&](size_t first, size_t count) {
        for (uint64_t row = first; row < first + count; ++row) {
          visit(job, row);
        }
      });
    };
    std::visit(run, jobs);
  };
  work.add(accesses, commands::HostLoop{loop});
}

template <class T>
void rank_row(const kernels::Ranking<T> ranking, uint64_t row) {
  T* const scores = ranking.best_scores + row * ranking.k;
  int64_t* const indices = ranking.best_indices + row * ranking.k;
  uint64_t size = std::min<uint64_t>(ranking.k, ranking.first_column);
  for (uint64_t column = 0; column < ranking.columns; ++column) {
    const T score = ranking.scores(row, column);
    if (size == ranking.k && !ranking.beats(score, scores[size - 1])) {
      continue;
    }
    size = std::min<uint64_t>(size + 1, ranking.k);
    const auto place =
        std::partition_point(scores, scores + size - 1, [&](T kept) { return !ranking.beats(score, kept); }) - scores;
    std::shift_right(scores + place, scores + size, 1);
    std::shift_right(indices + place, indices + size, 1);
    scores[place] = score;
    indices[place] = static_cast<int64_t>(ranking.first_column + column);
  }
}

class CpuEngine final : public Engine {
 public:
  void rescore(Work& work, const Rescoring& rescoring, Accesses accesses) const override {
    for_each_row(work, rescoring, accesses, [](const auto job, uint64_t row) {
      for (uint64_t column = 0; column < job.columns; ++column) {
        job.apply(row, column);
      }
    });
  }

  void rank(Work& work, const Ranking& ranking, Accesses accesses) const override {
    for_each_row(work, ranking, accesses, [](const auto& job, uint64_t row) { rank_row(job, row); });
  }
};

}  // namespace

const Engine& Engine::on_cpu() { return immortal<CpuEngine>(); }

}  // namespace belay::vectors
