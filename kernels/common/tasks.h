// Element-wise work on many items of different sizes, such as a population's networks, defined once for both back ends.
//
// A task is a struct with `operator()(u64 item, Share share)`, its name as kName, and its header's path as kFile. A
// task that is a template names its type argument Element. Several threads may be called for one item, each with a
// disjoint share of its elements.
#pragma once

#include "kernels/common/common.h"

namespace belay::kernels {

struct Share {
  u64 first;
  u64 step;
  u64 end;

  // Calls visit(index) for this share of [0, count).
  template <class Visitor>
  BELAY_SHARED void each(u64 count, Visitor visit) const {
    for (u64 index = first; index < lesser(count, end); index += step) {
      visit(index);
    }
  }
};

inline constexpr u32 kTaskThreads = 256;

template <class Task>
struct TaskArguments {
  Task task;
  u32 blocks_per_item;
};

#ifdef __CUDACC__

// A few blocks for each item. Bound by memory bandwidth, unless the task draws random numbers.
template <class Task>
__global__ void __launch_bounds__(kTaskThreads) run_task(const TaskArguments<Task> arguments) {
  const u64 blocks = arguments.blocks_per_item;
  arguments.task(blockIdx.x / arguments.blocks_per_item,
                 {blockIdx.x % blocks * kTaskThreads + threadIdx.x, blocks * kTaskThreads, ~u64{0}});
}

#endif

}  // namespace belay::kernels
