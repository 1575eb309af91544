// A block for each segment. Bound by memory bandwidth, or by the atomics where the bins do not fit shared memory.
#include "kernels/ordering/histogram.h"

namespace belay::kernels {

template <class T>
__global__ void __launch_bounds__(kHistogramThreads) count_in_bins(const Histogram histogram) {
  constexpr u32 kLoads = 4;
  extern __shared__ u32 buffered[];
  const u32 buffered_bins = histogram.is_buffered ? histogram.bins.count : 0;
  for (u32 bin = threadIdx.x; bin < buffered_bins; bin += blockDim.x) {
    buffered[bin] = 0;
  }
  __syncthreads();

  const u64 line = blockIdx.x / histogram.segments;
  const u64 begin = blockIdx.x % histogram.segments * histogram.segment_length;
  const u32 size = lesser(histogram.segment_length, histogram.length - begin);
  const T* const values = histogram.source.at<T>(line) + begin;
  u64* const counts = histogram.counts + line * histogram.bins.count;

  // A thread adds a run of equal bins at once, so that values which all fall in one do not contend for it.
  u32 run_bin = Bins::kNone;
  u32 run = 0;
  const auto end_run = [&] {
    if (run_bin != Bins::kNone) {
      histogram.is_buffered ? void(atomicAdd(&buffered[run_bin], run)) : void(atomicAdd(&counts[run_bin], u64{run}));
    }
    run = 0;
  };
  for (u32 first = threadIdx.x; first < size; first += kLoads * blockDim.x) {
    T loaded[kLoads];
#pragma unroll
    for (u32 load = 0; load < kLoads; ++load) {
      loaded[load] = values[lesser(first + load * blockDim.x, size - 1)];
    }
#pragma unroll
    for (u32 load = 0; load < kLoads; ++load) {
      const u32 bin = first + load * blockDim.x < size ? histogram.bins.bin_of(f64(loaded[load])) : Bins::kNone;
      if (bin != run_bin) {
        end_run();
      }
      run_bin = bin;
      ++run;
    }
  }
  end_run();
  __syncthreads();

  for (u32 bin = threadIdx.x; bin < buffered_bins; bin += blockDim.x) {
    if (buffered[bin] != 0) {
      atomicAdd(&counts[bin], u64{buffered[bin]});
    }
  }
}

}  // namespace belay::kernels
