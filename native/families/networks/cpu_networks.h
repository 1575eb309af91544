// Gated networks on the CPU.
#pragma once

#include "core/thread_pool.h"
#include "families/networks/engine.h"

namespace belay::networks {

void step_on_cpu(ThreadPool& threads, const kernels::StepArguments& step);
void run_on_cpu(ThreadPool& threads, const Run& run);

}  // namespace belay::networks
