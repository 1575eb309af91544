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

// At least a warp wide where the limit allows, so that neighbouring threads access neighbouring memory.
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

Grid fit_grid(const belay_grid& grid, const GridLimits& limits) {
  const std::array threads =
      leaves_block_open(grid) ? usual_block(grid, limits.max_threads) : std::to_array(grid.threads);
  Grid fitted{{}, {}, grid.shared_bytes, (grid.flags & BELAY_GRID_COOPERATIVE) != 0};
  for (size_t axis = 0; axis < kAxes.size(); ++axis) {
    if (threads[axis] > limits.of_device.threads[axis]) {
      fail(BELAY_ERROR_LIMIT, "the block has {} threads along {}, but the limit on {} is {}", threads[axis],
           kAxes[axis], limits.device, limits.of_device.threads[axis]);
    }
    const uint64_t given = grid.blocks[axis];
    const uint64_t blocks =
        (grid.flags & BELAY_GRID_COVERING) != 0 && given > 0 ? (given - 1) / threads[axis] + 1 : given;
    if (blocks > limits.of_device.blocks[axis]) {
      fail(BELAY_ERROR_LIMIT, "the grid has {} blocks along {}, but the limit on {} is {}", blocks, kAxes[axis],
           limits.device, limits.of_device.blocks[axis]);
    }
    fitted.blocks[axis] = static_cast<unsigned>(blocks);
    fitted.threads[axis] = static_cast<unsigned>(threads[axis]);
  }
  if (fitted.block_threads() > limits.max_threads) {
    fail(BELAY_ERROR_LIMIT, "the block has {} threads, but the limit for {} on {} is {}", fitted.block_threads(),
         limits.kernel, limits.device, limits.max_threads);
  }
  if (grid.shared_bytes > limits.of_device.shared_bytes ||
      grid.shared_bytes + limits.static_shared_bytes > limits.of_device.shared_bytes) {
    fail(BELAY_ERROR_LIMIT,
         "{} has {} bytes of static shared memory and was given {} of dynamic, but the limit for their sum on {} is {}",
         limits.kernel, limits.static_shared_bytes, grid.shared_bytes, limits.device, limits.of_device.shared_bytes);
  }
  return fitted;
}

void require_resident(const Grid& grid, uint64_t resident_blocks, std::string_view kernel) {
  if (grid.block_count() > resident_blocks) {
    fail(BELAY_ERROR_LIMIT,
         "a cooperative launch runs all its {} blocks at once, but the limit for {} with this block size and shared "
         "memory is {}",
         grid.block_count(), kernel, resident_blocks);
  }
}

// A multiprocessor has four register files of 16K registers each. A warp takes its registers from one of them, in
// multiples of 8 per thread.
uint32_t largest_block(uint32_t registers) {
  constexpr uint32_t kMaxThreads = 1024;
  constexpr uint32_t kFiles = 4;
  constexpr uint32_t kFileRegisters = 16384;
  constexpr uint32_t kWarp = 32;
  const auto per_warp = static_cast<uint32_t>(round_up(std::max(registers, 1U), 8)) * kWarp;
  return std::min(kMaxThreads, kFileRegisters / per_warp * kFiles * kWarp);
}

}  // namespace belay::launches
