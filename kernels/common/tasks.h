// Element-wise work on many items of different sizes, such as a population's networks, defined once for both back ends.
//
// A task is a struct with `operator()(u64 item, Share share)`. An item is given to several callers with disjoint
// shares.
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

}  // namespace belay::kernels
