#include <algorithm>

#include "core/interruption.h"
#include "families/vectors/engine.h"

namespace belay::vectors {
namespace {

constexpr uint64_t kScoresPerTask = 32 * kKiB;

// A score may cost a pass over both rows, or moving k neighbours, so one task can take long.
constexpr uint64_t kScoresPerCheck = 2 * kKiB;

// Calls visit(job, row, begin, end) for consecutive pieces of each row of a tile.
template <class Jobs, class Visitor>
void for_each_row(Work& work, const Jobs& jobs, Accesses accesses, const Visitor& visit) {
  const auto run_rows = [=](const auto& job, uint64_t first, uint64_t count) {
    uint64_t unchecked = 0;
    for (uint64_t row = first; row < first + count; ++row) {
      for (uint64_t begin = 0; begin < job.columns; begin += kScoresPerCheck) {
        const uint64_t end = std::min(begin + kScoresPerCheck, job.columns);
        visit(job, row, begin, end);
        unchecked += end - begin;
        if (unchecked >= kScoresPerCheck) {
          unchecked = 0;
          Interruption::check();
        }
      }
    }
  };
  const auto loop = [=](ThreadPool& threads) {
    const auto run = [&](const auto& job) {
      threads.for_each_piece(job.rows, divide_up(kScoresPerTask, job.columns),
                             [&](size_t first, size_t count) { run_rows(job, first, count); });
    };
    std::visit(run, jobs);
  };
  work.add(accesses, commands::HostLoop{loop});
}

template <class T>
void rank_row(const kernels::Ranking<T> ranking, uint64_t row, uint64_t begin, uint64_t end) {
  T* const scores = ranking.best_scores + row * ranking.k;
  int64_t* const indices = ranking.best_indices + row * ranking.k;
  uint64_t size = std::min<uint64_t>(ranking.k, ranking.first_column + begin);
  for (uint64_t column = begin; column < end; ++column) {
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
    for_each_row(work, rescoring, accesses, [](const auto job, uint64_t row, uint64_t begin, uint64_t end) {
      for (uint64_t column = begin; column < end; ++column) {
        job.apply(row, column);
      }
    });
  }

  void rank(Work& work, const Ranking& ranking, Accesses accesses) const override {
    for_each_row(work, ranking, accesses, [](const auto& job, auto... piece) { rank_row(job, piece...); });
  }
};

}  // namespace

const Engine& Engine::on_cpu() { return immortal<CpuEngine>(); }

}  // namespace belay::vectors
