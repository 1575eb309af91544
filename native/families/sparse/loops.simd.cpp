#include "families/sparse/loops.h"

namespace belay::sparse::BELAY_ISA {
namespace {

// Takes the run's columns from `column` on, `Width` at a time, and leaves the rest to narrower widths. The compiler
// keeps that many sums in vectors.
template <uint32_t Width, class T>
void sum_columns(const kernels::RunSums<T>& job, uint32_t run, uint32_t column) {
  const kernels::SumTarget<T> target = job.target_of(run);
  for (; column + Width <= job.width; column += Width) {
    T sums[Width] = {};
    for (uint32_t entry = job.runs.starts[run]; entry < job.runs.starts[run + 1]; ++entry) {
      const T value = job.value(entry);
      const T* const right = job.right_row(job.column(entry)) + column;
      for (uint32_t index = 0; index < Width; ++index) {
        sums[index] += value * right[index];
      }
    }
    T* const results = target.row + column;
#pragma GCC unroll 1
    for (uint32_t index = 0; index < Width; ++index) {
      results[index] = target.updated(sums[index], results[index]);
    }
  }
  if constexpr (Width > 1) {
    if (column < job.width) {
      sum_columns<Width / 4>(job, run, column);
    }
  }
}

template <class T>
void sum_runs(const kernels::RunSums<T>& job, uint32_t first_run, uint32_t count) {
  constexpr uint32_t kWidest = 16;
  for (uint32_t run = first_run; run < first_run + count; ++run) {
    if (job.width > 1 && run + 1 < job.runs.count) {
      for (uint32_t entry = job.runs.starts[run + 1]; entry < job.runs.starts[run + 2]; ++entry) {
        prefetch(job.right_row(job.column(entry)), job.width);
      }
    }
    sum_columns<kWidest>(job, run, 0);
  }
}

}  // namespace

const Loops loops{{sum_runs<float>}, {sum_runs<double>}};

}  // namespace belay::sparse::BELAY_ISA
