#include "user_kernels/launches/grid.h"

#include <algorithm>
#include <array>

#include "base/error.h"

namespace belay::launches {
namespace {

constexpr std::array kAxes{'x', 'y', 'z'};
constexpr uint64_t kUsualThreads = 256;

bool leaves_block_open(const belay_grid& grid) {
  return (grid.flags & BELAY_GRID_COVERING) != 0 && std::ranges::count(grid.threads, uint64_t{0}) == std::ssize(kAxes);
}

// A row of a warp at least, so that neighbouring threads reach neighbouring memory.
std::array<uint64_t, 3> usual_block(const belay_grid& grid, uint64_t max_threads) {
  const uint64_t threads = std::min(kUsualThreads, max_threads);
  const uint64_t across = grid.blocks[1] > 1 ? std::min<uint64_t>(threads, 32) : threads;
  return {across, threads / across, 1};
}

}  // namespace

void require_well_formed(const belay_grid& grid) {
  if (grid.flags > (BELAY_GRID_COVERING | BELAY_GRID_COOPERATIVE)) {
    fail(BELAY_ERROR_ARGUMENT, "the grid has unknown flags ({:#x})", grid.flags);
  }
  if (!leaves_block_open(grid) && std::ranges::count(grid.threads, uint64_t{0}) > 0) {
    fail(BELAY_ERROR_ARGUMENT, "a block of {}x{}x{} has no threads", grid.threads[0], grid.threads[1], grid.threads[2]);
  }
}

Grid fit_grid(const belay_grid& grid, const cuda::Gpu& gpu, const LoadedKernel& kernel) {
  const cuda::Gpu::Limits& limits = gpu.limits();
  const std::array threads =
      leaves_block_open(grid) ? usual_block(grid, kernel.max_threads) : std::to_array(grid.threads);
  Grid fitted{{}, {}, grid.shared_bytes, (grid.flags & BELAY_GRID_COOPERATIVE) != 0};
  for (size_t axis = 0; axis < kAxes.size(); ++axis) {
    if (threads[axis] > limits.threads[axis]) {
      fail(BELAY_ERROR_LIMIT, "the block has {} threads along {}, but the limit on {} is {}", threads[axis],
           kAxes[axis], gpu.info().id, limits.threads[axis]);
    }
    const uint64_t given = grid.blocks[axis];
    const uint64_t blocks =
        (grid.flags & BELAY_GRID_COVERING) != 0 && given > 0 ? (given - 1) / threads[axis] + 1 : given;
    if (blocks > limits.blocks[axis]) {
      fail(BELAY_ERROR_LIMIT, "the grid has {} blocks along {}, but the limit on {} is {}", blocks, kAxes[axis],
           gpu.info().id, limits.blocks[axis]);
    }
    fitted.blocks[axis] = static_cast<unsigned>(blocks);
    fitted.threads[axis] = static_cast<unsigned>(threads[axis]);
  }
  if (fitted.block_threads() > kernel.max_threads) {
    fail(BELAY_ERROR_LIMIT, "the block has {} threads, but the limit for {} on {} is {}", fitted.block_threads(),
         kernel.kernel->name(), gpu.info().id, kernel.max_threads);
  }
  if (grid.shared_bytes > limits.shared_bytes - kernel.static_shared_bytes) {
    fail(BELAY_ERROR_LIMIT,
         "{} has {} bytes of static shared memory and was given {} of dynamic, but the limit for both on {} is {}",
         kernel.kernel->name(), kernel.static_shared_bytes, grid.shared_bytes, gpu.info().id, limits.shared_bytes);
  }
  return fitted;
}

}  // namespace belay::launches
