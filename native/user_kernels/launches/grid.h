#pragma once

#include <string_view>

#include "backends/cuda/gpu.h"
#include "belay/launch.h"

namespace belay::launches {

// What one kernel can be launched with on one device.
struct GridLimits {
  std::string_view device;
  cuda::Gpu::Limits of_device;
  std::string_view kernel;
  uint64_t max_threads;
  uint64_t static_shared_bytes;
};

// The checks that need no device.
void require_well_formed(const belay_grid& grid);

// Chooses the block size and count where the grid leaves them open. A grid beyond a limit is refused, naming the limit.
Grid fit_grid(const belay_grid& grid, const GridLimits& limits);

// All blocks of a cooperative launch must fit at once.
void require_resident(const Grid& grid, uint64_t resident_blocks, std::string_view kernel);

// The largest block whose threads can each have that many registers.
uint32_t largest_block(uint32_t registers);

}  // namespace belay::launches
