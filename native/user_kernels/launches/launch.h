#pragma once

#include <span>

#include "belay/launch.h"
#include "core/stream_pool.h"
#include "user_kernels/launches/arguments.h"
#include "user_kernels/launches/module.h"

namespace belay::launches {

// A fault is reported to the holder of `lease`.
void launch(const StreamPool::Lease& lease, const Module& module, uint64_t kernel, const belay_grid& grid,
            std::span<const Argument> arguments);

// Its last step, which adds the launch to work that has declared its accesses, and submits that.
void launch_on_gpu(Work& work, uint64_t reporter, const Module& module, size_t kernel, const belay_grid& grid,
                   BoundArguments& bound);
void launch_on_cpu(Work& work, uint64_t reporter, const Module& module, size_t kernel, const belay_grid& grid,
                   BoundArguments& bound);

}  // namespace belay::launches
