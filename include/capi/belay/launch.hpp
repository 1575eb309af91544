// Launching your own kernels, with every argument checked against the signature.
#ifndef BELAY_LAUNCH_HPP
#define BELAY_LAUNCH_HPP

#include <concepts>
#include <cstdint>

#include "belay/argument.hpp"
#include "belay/kernel.hpp"
#include "belay/launch.h"
#include "belay/stream.hpp"

namespace belay::inline v1 {

// An immutable value, so each change gives a copy.
class [[nodiscard]] Grid {
 public:
  // At least this many threads, in blocks of Belay's choosing unless with_block says otherwise.
  static Grid covering(uint64_t x, uint64_t y = 1, uint64_t z = 1) {
    Grid grid = blocks(x, y, z).with_block(0, 0, 0);
    grid.grid_.flags |= BELAY_GRID_COVERING;
    return grid;
  }

  // Blocks of one thread each, unless with_block says otherwise.
  static Grid blocks(uint64_t x, uint64_t y = 1, uint64_t z = 1) {
    Grid grid;
    grid.grid_.blocks[0] = x;
    grid.grid_.blocks[1] = y;
    grid.grid_.blocks[2] = z;
    return grid;
  }

  static Grid of(uint64_t block_count, uint64_t threads) { return blocks(block_count).with_block(threads); }

  Grid with_block(uint64_t x, uint64_t y = 1, uint64_t z = 1) const {
    Grid changed = *this;
    changed.grid_.threads[0] = x;
    changed.grid_.threads[1] = y;
    changed.grid_.threads[2] = z;
    return changed;
  }

  Grid with_shared_bytes(uint64_t bytes) const {
    Grid changed = *this;
    changed.grid_.shared_bytes = bytes;
    return changed;
  }

  // All blocks run at once, as a grid-wide sync needs.
  Grid cooperative() const {
    Grid changed = *this;
    changed.grid_.flags |= BELAY_GRID_COOPERATIVE;
    return changed;
  }

  const belay_grid& raw() const { return grid_; }

 private:
  Grid() = default;

  belay_grid grid_ = BELAY_GRID_INIT;
};

// For arguments whose number is known only at run time.
inline void launch(const Stream& stream, Kernel kernel, const Grid& grid, List<Argument> arguments) {
  check(belay_launch(stream.raw(), kernel.raw(), &grid.raw(), detail::each_raw(arguments).data(), arguments.size()));
}

// launch(stream, scale, Grid::covering(n), values, 2.0f, n)
template <class... Arguments>
  requires(std::convertible_to<const Arguments&, Argument> && ...)
void launch(const Stream& stream, Kernel kernel, const Grid& grid, const Arguments&... arguments) {
  launch(stream, kernel, grid, List<Argument>{Argument(arguments)...});
}

}  // namespace belay::inline v1

#endif
