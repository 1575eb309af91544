#pragma once

#include "core/thread_pool.h"
#include "families/networks/engine.h"

namespace belay::networks {

void run_on_cpu(ThreadPool& threads, const SmallJob& job);

}  // namespace belay::networks
