// Gated networks on the CPU.
#pragma once

#include <cstdint>
#include <span>

#include "core/thread_pool.h"
#include "families/networks/engine.h"

namespace belay::networks {

// A Run that refers to nothing but device memory.
struct CpuRun {
  kernels::Members members;
  std::span<const uint32_t> order;  // of all the networks, with the largest first
  uint64_t most_weights;
  kernels::Sequence sequence;
  bool is_lone_step;
};

void step_on_cpu(ThreadPool& threads, const kernels::StepArguments& step);
void run_on_cpu(ThreadPool& threads, const CpuRun& run);

}  // namespace belay::networks
