// A few lanes share each segment, and each takes kScanWidth consecutive elements at a time. These kernels are bound by
// memory bandwidth.
#include "kernels/common/values.h"
#include "kernels/ordering/scan.h"

namespace belay::kernels {

template <class T>
class Segment {
 public:
  using Run = Values<Total<T>, kScanWidth>;

  __device__ explicit Segment(const Scan& scan)
      : scan(scan),
        item(grid_thread_index() >> (__ffs(scan.lanes) - 1)),
        line(item / scan.segments),
        index(item - line * scan.segments),
        size(line < scan.lines ? lesser<u64>(kScanSegment, scan.length - index * kScanSegment) : 0),
        lane(threadIdx.x & (scan.lanes - 1)) {}

  // Calls visit(offset, run) for this lane's runs. Every lane makes as many calls, so `visit` may shuffle.
  template <class Visitor>
  __device__ void for_each(Visitor visit) const {
    constexpr u32 kLoads = 4;
    const u32 longest = lesser<u64>(kScanSegment, scan.length);
    const u32 step = scan.lanes * kScanWidth;
    for (u32 first = 0; first < longest; first += kLoads * step) {
      Values<T, kScanWidth> loaded[kLoads];
#pragma unroll
      for (u32 turn = 0; turn < kLoads; ++turn) {
        loaded[turn] = load(first + turn * step + lane * kScanWidth);
      }
#pragma unroll
      for (u32 turn = 0; turn < kLoads; ++turn) {
        if (first + turn * step < longest) {
          Run run;
#pragma unroll
          for (u32 element = 0; element < kScanWidth; ++element) {
            run.at[element] = as_total(loaded[turn].at[element]);
          }
          visit(first + turn * step + lane * kScanWidth, run);
        }
      }
    }
  }

  __device__ void store(u32 offset, const Values<Summed<T>, kScanWidth>& sums) const {
    Summed<T>* const first = static_cast<Summed<T>*>(scan.target) + line * scan.length + index * kScanSegment + offset;
    if (auto* const whole = sums.starting_at(first); whole != nullptr && offset + kScanWidth <= size) {
      *whole = sums;
      return;
    }
#pragma unroll
    for (u32 element = 0; element < kScanWidth; ++element) {
      if (offset + element < size) {
        first[element] = sums.at[element];
      }
    }
  }

  const Scan& scan;
  const u64 item;
  const u64 line;
  const u64 index;
  const u32 size;
  const u32 lane;

 private:
  // What lies beyond the segment adds nothing.
  __device__ Values<T, kScanWidth> load(u32 offset) const {
    T* const first = scan.source.at<T>(line) + index * kScanSegment + offset;
    if (const auto* const whole = Values<T, kScanWidth>::starting_at(first);
        whole != nullptr && offset + kScanWidth <= size) {
      return *whole;
    }
    Values<T, kScanWidth> values;
#pragma unroll
    for (u32 element = 0; element < kScanWidth; ++element) {
      values.at[element] = offset + element < size ? first[element] : T(empty_total<T>());
    }
    return values;
  }
};

template <class T>
__global__ void __launch_bounds__(kScanThreads) total_segments(const Scan scan) {
  const Segment<T> segment(scan);
  Total<T> total = empty_total<T>();
  segment.for_each([&](u32, const typename Segment<T>::Run& run) {
#pragma unroll
    for (const Total<T> value : run.at) {
      total += value;
    }
  });
  for (u32 distance = scan.lanes / 2; distance > 0; distance /= 2) {
    total += __shfl_xor_sync(~0U, total, distance);
  }
  if (segment.size > 0 && segment.lane == 0) {
    static_cast<Total<T>*>(scan.totals)[segment.item] = total;
  }
}

template <class T>
__global__ void __launch_bounds__(kScanThreads) scan_segments(const Scan scan) {
  const Segment<T> segment(scan);
  Total<T> before = segment.size > 0 ? scan.total_before<T>(segment.line, segment.index) : 0;
  segment.for_each([&](u32 offset, typename Segment<T>::Run run) {
#pragma unroll
    for (u32 element = 1; element < kScanWidth; ++element) {
      run.at[element] += run.at[element - 1];
    }
    Total<T> through_lane = run.at[kScanWidth - 1];
#pragma unroll
    for (u32 distance = 1; distance < kWarpThreads; distance *= 2) {
      const Total<T> below = __shfl_up_sync(~0U, through_lane, distance);
      through_lane = segment.lane >= distance ? below + through_lane : through_lane;
    }
    const Total<T> lower_lanes = __shfl_up_sync(~0U, through_lane, 1);
    const Total<T> start = segment.lane > 0 ? before + lower_lanes : before;
    Values<Summed<T>, kScanWidth> sums;
#pragma unroll
    for (u32 element = 0; element < kScanWidth; ++element) {
      sums.at[element] = Summed<T>(start + run.at[element]);
    }
    segment.store(offset, sums);
    before += __shfl_sync(~0U, through_lane, scan.lanes - 1, scan.lanes);
  });
}

// A warp for each segment.
template <class Word>
__global__ void __launch_bounds__(kScanThreads) compact(const Compaction compaction) {
  constexpr u32 kLoads = 8;
  const u64 segment = grid_thread_index() / kWarpThreads;
  if (segment >= compaction.segments) {
    return;
  }
  u64 first_place = compaction.first_place(segment);
  for (u32 offset = lane_index(); offset < kScanSegment; offset += kLoads * kWarpThreads) {
    const u64 first = segment * kScanSegment + offset;
    bool is_kept[kLoads];
    Word elements[kLoads];
#pragma unroll
    for (u32 load = 0; load < kLoads; ++load) {
      const u64 position = lesser(first + load * kWarpThreads, compaction.length - 1);
      is_kept[load] = (compaction.flags[position] != 0) & (first + load * kWarpThreads < compaction.length);
      elements[load] = compaction.element<Word>(position);
    }
#pragma unroll
    for (u32 load = 0; load < kLoads; ++load) {
      const u32 keepers = __ballot_sync(~0U, is_kept[load]);
      const u64 place = first_place + __popc(keepers & ((1U << lane_index()) - 1));
      if (is_kept[load] && place < compaction.room) {
        static_cast<Word*>(compaction.target)[place] = elements[load];
      }
      first_place += __popc(keepers);
    }
  }
}

}  // namespace belay::kernels
