#pragma once

#include <string_view>

#include "backends/cuda/queue.h"
#include "belay/launch.h"
#include "user_kernels/launches/loaded_code.h"

namespace belay::launches {

// The checks that need no GPU.
void require_well_formed(const belay_grid& grid);

// Chooses what the grid leaves open, and refuses what the device or the kernel cannot run, naming the limit.
Grid fit_grid(const belay_grid& grid, const cuda::Gpu& gpu, const LoadedKernel& kernel);

}  // namespace belay::launches
