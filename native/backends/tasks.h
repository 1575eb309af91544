// Runs a task of kernels/common/tasks.h on either back end.
#pragma once

#include <algorithm>

#include "backends/cuda/launch.h"
#include "base/text.h"
#include "core/context.h"
#include "kernels/common/tasks.h"

namespace belay::tasks {

// Neither is 0.
struct Extent {
  uint64_t items;
  uint64_t most_elements;  // that any of an item's loops has
};

template <class Task>
cuda::KernelName kernel_of() {
  if constexpr (requires { typename Task::Element; }) {
    return {Task::kFile, format_text("run_task<{}<{}>>", Task::kName, cuda::type_name<typename Task::Element>())};
  } else {
    return {Task::kFile, format_text("run_task<{}>", Task::kName)};
  }
}

// Large items are cut into pieces, and small ones are taken several at a time.
template <class Task>
void run_on_cpu(ThreadPool& threads, const Task& task, Extent extent) {
  constexpr uint64_t kPieceElements = uint64_t{1} << 14;
  const uint64_t pieces = divide_up(extent.most_elements, kPieceElements);
  const uint64_t grain = divide_up(kPieceElements, extent.most_elements);
  threads.for_each_piece(extent.items * pieces, grain, [&](size_t first, size_t count) {
    for (size_t index = first; index < first + count; ++index) {
      const uint64_t begin = index % pieces * kPieceElements;
      task(index / pieces, {begin, 1, begin + kPieceElements});
    }
  });
}

template <class Task>
void run(Work& work, const Task& task, Extent extent, Accesses accesses) {
  if (work.context().is_host()) {
    work.add(accesses, commands::HostLoop{[=](ThreadPool& threads) { run_on_cpu(threads, task, extent); }});
    return;
  }
  // Items differ in size, so each gets enough blocks for the largest, unless that would make more than about
  // kEnoughBlocks in all.
  constexpr uint64_t kEnoughBlocks = uint64_t{1} << 15;
  const auto blocks_per_item = static_cast<uint32_t>(
      std::min(divide_up(extent.most_elements, kernels::kTaskThreads), divide_up(kEnoughBlocks, extent.items)));
  cuda::launch(work, accesses, kernel_of<Task>(), {extent.items * blocks_per_item, kernels::kTaskThreads},
               kernels::TaskArguments<Task>{task, blocks_per_item});
}

}  // namespace belay::tasks
