#pragma once

#include <span>

#include "belay/launch.h"
#include "core/work.h"
#include "user_kernels/launches/arguments.h"
#include "user_kernels/launches/module.h"

namespace belay::launches {

// The module must outlive the work's submission.
void launch(Work& work, const Module& module, uint64_t kernel, const belay_grid& grid,
            std::span<const Argument> arguments);

// The last step of launch(): adds the launch to work whose accesses are already declared.
void launch_on_gpu(Work& work, const Module& module, size_t kernel, const belay_grid& grid, BoundArguments& bound);
void launch_on_cpu(Work& work, const Module& module, size_t kernel, const belay_grid& grid, BoundArguments& bound);

}  // namespace belay::launches
