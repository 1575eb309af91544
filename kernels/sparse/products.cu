// These kernels are bound by fetching the dense rows that the entries refer to. A thread takes `Width` neighbouring
// elements of such a row in one access, so the rows must be aligned for that.
#include "kernels/common/values.h"
#include "kernels/sparse/products.h"

namespace belay::kernels {

// The loads that a thread has in flight at once.
inline constexpr u32 kLoads = 8;

template <u32 Width, class T>
__device__ __forceinline__ Values<T, Width> load(const T* first) {
  return *reinterpret_cast<const Values<T, Width>*>(first);
}

template <class T, u32 Width>
__device__ __forceinline__ void finish(const SumTarget<T>& target, u32 column, const Values<T, Width>& sums) {
  Values<T, Width> results{};
  if (target.beta != 0) {
    results = load<Width>(target.row + column);
  }
#pragma unroll
  for (u32 index = 0; index < Width; ++index) {
    results.at[index] = target.updated(sums.at[index], results.at[index]);
  }
  *reinterpret_cast<Values<T, Width>*>(target.row + column) = results;
}

// A few lanes walk each run together. All runs take one tile of the columns before any takes the next, so that the
// cache need hold only that much of the right matrix.
template <class T, u32 Width>
__global__ void __launch_bounds__(kSparseThreads) sum_wide_runs(const BELAY_IN_PLACE WideRunSums<T> arguments) {
  const auto& [job, lanes, blocks_per_tile] = arguments;
  const u32 run = blockIdx.x % blocks_per_tile * (blockDim.x / lanes) + threadIdx.x / lanes;
  const u32 column = (blockIdx.x / blocks_per_tile * lanes + threadIdx.x % lanes) * Width;
  if (run >= job.runs.count || column >= job.width) {
    return;
  }
  const u32 end = job.runs.starts[run + 1];
  Values<T, Width> sums{};
  for (u32 first = job.runs.starts[run]; first < end; first += kLoads) {
    u32 rows[kLoads];
    T values[kLoads];
    Values<T, Width> loaded[kLoads];
#pragma unroll
    for (u32 index = 0; index < kLoads; ++index) {
      const u32 entry = lesser(first + index, end - 1);
      rows[index] = job.column(entry);
      values[index] = job.value(entry);
    }
#pragma unroll
    for (u32 index = 0; index < kLoads; ++index) {
      loaded[index] = load<Width>(job.right_row(rows[index]) + column);
    }
#pragma unroll
    for (u32 index = 0; index < kLoads; ++index) {
#pragma unroll
      for (u32 own = 0; own < Width; ++own) {
        sums.at[own] += first + index < end ? values[index] * loaded[index].at[own] : 0;
      }
    }
  }
  finish(job.target_of(run), column, sums);
}

// For dense rows that fit one vector access. A warp takes a run for each lane. Its lanes multiply neighbouring entries,
// whichever runs those belong to, and then each adds up the terms of its own run: Greathouse and Daga's CSR-Stream
// (2014).
template <class T, u32 Width>
__global__ void __launch_bounds__(kSparseThreads) sum_narrow_runs(const BELAY_IN_PLACE RunSums<T> job) {
  constexpr u32 kBatch = kLoads * kWarpThreads;
  __shared__ Values<T, Width> all_terms[kSparseThreads / kWarpThreads][kBatch + kLoads];
  // The gaps keep runs of equal length from starting in one bank.
  const auto term = [](u32 offset) -> auto& { return all_terms[warp_index()][offset + offset / kWarpThreads]; };

  const auto run = static_cast<u32>(grid_thread_index());
  const u32 begin = job.runs.starts[lesser(run, job.runs.count)];
  const u32 end = job.runs.starts[lesser(run + 1, job.runs.count)];
  const u32 warp_end = __shfl_sync(~0U, end, kWarpThreads - 1);
  Values<T, Width> sums{};
  for (u32 first = __shfl_sync(~0U, begin, 0); first < warp_end; first += kBatch) {
    u32 rows[kLoads];
    T values[kLoads];
    Values<T, Width> loaded[kLoads];
#pragma unroll
    for (u32 index = 0; index < kLoads; ++index) {
      const u32 entry = lesser(first + index * kWarpThreads + lane_index(), warp_end - 1);
      rows[index] = job.column(entry);
      values[index] = job.value(entry);
    }
#pragma unroll
    for (u32 index = 0; index < kLoads; ++index) {
      loaded[index] = load<Width>(job.right_row(rows[index]));
    }
#pragma unroll
    for (u32 index = 0; index < kLoads; ++index) {
#pragma unroll
      for (T& element : loaded[index].at) {
        element *= values[index];
      }
      term(index * kWarpThreads + lane_index()) = loaded[index];
    }
    __syncwarp();
#pragma unroll 4
    for (u32 entry = greater(begin, first); entry < lesser(end, first + kBatch); ++entry) {
      const Values<T, Width> own = term(entry - first);
#pragma unroll
      for (u32 index = 0; index < Width; ++index) {
        sums.at[index] += own.at[index];
      }
    }
    __syncwarp();
  }
  if (run < job.runs.count) {
    finish(job.target_of(run), 0, sums);
  }
}

// A few lanes share the dot products of a few neighbouring entries, which mostly have one left row.
template <class T, u32 Width>
__global__ void __launch_bounds__(kSparseThreads) sample_dots(const BELAY_IN_PLACE SampledDots<T> job) {
  const auto first = static_cast<u32>(grid_thread_index() >> (__ffs(job.lanes) - 1)) * kSampledEntries;
  const u32 lane = threadIdx.x & (job.lanes - 1);
  const T* left[kSampledEntries];
  const T* right[kSampledEntries];
#pragma unroll
  for (u32 index = 0; index < kSampledEntries; ++index) {
    const u32 entry = lesser(first + index, job.count - 1);
    left[index] = job.left_of(entry);
    right[index] = job.right_of(entry);
  }
  T dots[kSampledEntries] = {};
#pragma unroll 1
  for (u32 column = lane * Width; column < job.depth; column += job.lanes * Width) {
#pragma unroll
    for (u32 index = 0; index < kSampledEntries; ++index) {
      const Values<T, Width> a = load<Width>(left[index] + column);
      const Values<T, Width> b = load<Width>(right[index] + column);
#pragma unroll
      for (u32 own = 0; own < Width; ++own) {
        dots[index] = fma(a.at[own], b.at[own], dots[index]);
      }
    }
  }
  for (u32 distance = job.lanes / 2; distance > 0; distance /= 2) {
#pragma unroll
    for (T& dot : dots) {
      dot += __shfl_xor_sync(~0U, dot, distance);
    }
  }
#pragma unroll
  for (u32 index = 0; index < kSampledEntries; ++index) {
    if (lane == 0 && first + index < job.count) {
      job.put(first + index, dots[index]);
    }
  }
}

}  // namespace belay::kernels
