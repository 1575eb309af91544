// Test data that is the same on every run and with every standard library.
#pragma once

#include <belay.h>

#include <cstddef>
#include <cstdint>

#include "reference/matrix.h"

namespace belay::test {

using reference::Matrix;
using reference::Rectangle;

class Random {
 public:
  Random() = default;
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t bits();

  // Both ends are included.
  size_t between(size_t low, size_t high);

  // From -bound to bound, and exactly representable as f32.
  Matrix uniform(size_t rows, size_t columns, double bound = 1);

  // From -bound to bound. Sums of their products are exact in any order, so results can be compared for equality.
  Matrix small_integers(size_t rows, size_t columns, size_t bound = 4);

  // Values that the type holds exactly, and that between them use all of its bytes.
  Matrix values(belay_type type, size_t rows, size_t columns);

 private:
  uint64_t state_ = 0;
};

}  // namespace belay::test
