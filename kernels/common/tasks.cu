// Runs a task with a few blocks for each item. Memory bandwidth bounds it, unless the task draws random numbers.
#include "kernels/common/tasks.h"
#include "kernels/networks/perceptron_tasks.h"
#include "kernels/networks/population_tasks.h"
#include "kernels/similarity/monge_elkan.h"

namespace belay::kernels {

template <class Task>
__global__ void __launch_bounds__(kTaskThreads) run_task(const TaskArguments<Task> arguments) {
  const u64 blocks = arguments.blocks_per_item;
  arguments.task(blockIdx.x / arguments.blocks_per_item,
                 {blockIdx.x % blocks * kTaskThreads + threadIdx.x, blocks * kTaskThreads, ~u64{0}});
}

}  // namespace belay::kernels
