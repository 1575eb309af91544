#include <algorithm>

#include "families/sparse/engine.h"
#include "families/sparse/loops.h"
#include "families/vectors/dots.h"

namespace belay::sparse {
namespace {

// An interrupt is noticed only between tasks.
constexpr uint64_t kMultipliesPerTask = 256 * kKiB;

// Fetching a row costs as much as that many multiplications.
constexpr uint64_t kFetchMultiplies = 8;

constexpr size_t kPrefetchedEntries = 8;

template <class T>
void run_on(ThreadPool& threads, const kernels::RunSums<T>& job) {
  const auto sum_runs = static_cast<const Loop<T>&>(loops()).sum_runs;
  threads.for_each_piece(
      job.runs.count, divide_up(kMultipliesPerTask / kernels::kRunLength, job.width + kFetchMultiplies),
      [&](size_t first, size_t count) { sum_runs(job, static_cast<uint32_t>(first), static_cast<uint32_t>(count)); });
}

template <class T>
void run_on(ThreadPool& threads, const kernels::SampledDots<T>& job) {
  const auto dot = static_cast<const vectors::Dot<T>&>(vectors::dots()).of;
  threads.for_each_piece(job.count, divide_up(kMultipliesPerTask, job.depth + kFetchMultiplies),
                         [&](size_t first, size_t count) {
                           for (size_t entry = first; entry < first + count; ++entry) {
                             const size_t later = std::min(entry + kPrefetchedEntries, first + count - 1);
                             prefetch(job.right_of(later), job.depth);
                             job.put(entry, dot(job.left_of(entry), job.right_of(entry), job.depth));
                           }
                         });
}

template <class Job>
commands::HostLoop loop_over(const Job& any) {
  return {[any](ThreadPool& threads) { std::visit([&](const auto& job) { run_on(threads, job); }, any); }};
}

class CpuEngine final : public Engine {
 public:
  void sum_runs(Work& work, const RunSums& sums, Accesses accesses) const override {
    work.add(accesses, loop_over(sums));
  }

  void sample_dots(Work& work, const SampledDots& dots) const override { work.add({}, loop_over(dots)); }
};

}  // namespace

const Engine& Engine::on_cpu() { return immortal<CpuEngine>(); }

}  // namespace belay::sparse
