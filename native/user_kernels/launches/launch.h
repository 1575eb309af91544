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

}  // namespace belay::launches
