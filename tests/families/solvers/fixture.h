// What the solvers' suites share.
#pragma once

#include <cmath>
#include <vector>

#include "families/matrices/helpers.h"
#include "reference/spectra.h"
#include "support/environment.h"

namespace belay::test {

using reference::composed;
using reference::largest_magnitude;
using reference::product_of;
using reference::scaled;

inline constexpr double kNonFinite[] = {kNaN, -kInfinity};

// The two terms of the manual's bounds: for rounding to the type, and for the arithmetic on that many rows or columns.
inline double rounding_of(belay_type type) { return type == BELAY_F32 ? 0x1p-24 : 0x1p-53; }
inline double arithmetic_of(size_t extent) { return static_cast<double>(extent + 8) * 0x1p-51; }

inline Matrix identity_of(size_t order) {
  return matrix_of({order, order}, [](size_t row, size_t column) { return row == column ? 1 : 0; });
}

// From 1 down to `least`, each the same fraction of the one before.
inline std::vector<double> falling_to(double least, size_t count) {
  std::vector<double> values(count, 1);
  for (size_t index = 1; index < count; ++index) {
    values[index] = std::pow(least, static_cast<double>(index) / static_cast<double>(count - 1));
  }
  return values;
}

// What a solver of symmetric matrices must not read.
inline Matrix with_nans_above_diagonal(const Matrix& stack) {
  return matrix_of({stack.rows(), stack.columns()}, [&](size_t row, size_t column) {
    return column > row % stack.columns() ? kNaN : stack(row, column);
  });
}

class SolverFixture : public DeviceTest {
 protected:
  static bool has_cusolver() { return !on_gpu() || !is_gpu_simulated(); }

  Matrix orthonormal(size_t rows, size_t columns) { return reference::orthonormalized(random.uniform(rows, columns)); }

  // A row of them, up to 2^reach either way.
  Matrix powers_of_two(size_t count, size_t reach) {
    const Matrix exponents = random.small_integers(1, count, reach);
    return matrix_of({1, count}, [&](size_t, size_t index) { return std::exp2(exponents(0, index)); });
  }

  // Behind another kind of view each time.
  belay_view place(belay_type type, const Matrix& values) {
    return PlacedMatrix(stream, type, values, kPlacements[random.between(0, std::size(kPlacements) - 1)]).view();
  }
};

class CusolverFixture : public SolverFixture {
 protected:
  void SetUp() override {
    SolverFixture::SetUp();
    if (!has_cusolver()) {
      GTEST_SKIP() << "a simulated card has no cuSOLVER";
    }
  }
};

}  // namespace belay::test
