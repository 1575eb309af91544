// What every solver shares: scaling by powers of two, the test for singularity, and how a failure is reported.
#pragma once

#include "kernels/common/bits.h"
#include "kernels/common/first_failure.h"

namespace belay::kernels {

// Of an item's causes, the first in this order is reported.
enum class Unsolvable : u8 {
  kMatrixNotFinite,
  kRightSidesNotFinite,
  kBadPivot,
  kNearlyDependent,
  kNoConvergence,
  kOverflow,
};

// Reports the failures of one item of a batch.
struct ItemFailures {
  static constexpr u64 kCauses = static_cast<u64>(Unsolvable::kOverflow) + 1;

  FirstFailure first;
  u64 lines;  // more than any row or column that is reported
  u64 item = 0;

  BELAY_SHARED void report(Unsolvable cause, u64 line) const {
    first.report((item * kCauses + static_cast<u64>(cause)) * lines + line);
  }

  // The value, or 0 after a report if it is a NaN or an infinity.
  [[nodiscard]] BELAY_SHARED f64 finite(f64 value, Unsolvable cause, u64 line) const {
    if (isfinite(value)) {
      return value;
    }
    report(cause, line);
    return 0;
  }

  template <class T>
  [[nodiscard]] BELAY_SHARED T narrowed(f64 result, u64 column) const {
    return static_cast<T>(finite(static_cast<T>(result), Unsolvable::kOverflow, column));
  }
};

// Orders numbers by magnitude, with NaN above all.
BELAY_SHARED u64 magnitude_bits(f64 value) { return same_bits<u64>(fabs(value)); }

// The index of the first value of the largest magnitude. There is at least one value.
BELAY_SHARED u64 index_of_largest(const f64* values, u64 count) {
  u64 best = 0;
  u64 largest = 0;
  for (u64 index = 0; index < count; ++index) {
    if (const u64 magnitude = magnitude_bits(values[index]); magnitude > largest) {
      largest = magnitude;
      best = index;
    }
  }
  return best;
}

// Factors for the rows or the columns of a matrix. They are powers of two, so scaling rounds nothing.
struct Scales {
  static constexpr u64 kFractionBits = 52;
  static constexpr u64 kBias = 1023;

  const u64* largest = nullptr;  // each line's magnitude_bits, which its factor takes into [1, 2); null scales nothing
  u64 stride = 1;                // 0 scales all alike

  BELAY_SHARED f64 operator[](u64 line) const { return same_bits<f64>((2 * kBias - exponent(line)) << kFractionBits); }
  [[nodiscard]] BELAY_SHARED f64 inverse(u64 line) const { return same_bits<f64>(exponent(line) << kFractionBits); }

  // Such that both are normal numbers.
  [[nodiscard]] BELAY_SHARED u64 exponent(u64 line) const {
    return largest == nullptr ? kBias : lesser(greater<u64>(largest[line * stride] >> kFractionBits, 1), 2 * kBias - 1);
  }
};

// A symmetric matrix's row and column are both scaled by this, which takes its diagonal element into [1, 4).
BELAY_SHARED u64 root_of_diagonal(f64 element) { return magnitude_bits(sqrt(fabs(element))); }

// An operand as the solvers see it: in f64, and scaled.
template <class T>
struct ScaledMatrix {
  Strided<const T> source;
  bool is_symmetric = false;  // only its lower triangle is then read
  Scales rows = {};
  Scales columns = {};

  [[nodiscard]] BELAY_SHARED f64 unscaled(u64 row, u64 column) const {
    // NOLINTNEXTLINE(readability-suspicious-call-argument): it is the mirror image
    return is_symmetric && row < column ? source(column, row) : source(row, column);
  }
  BELAY_SHARED f64 operator()(u64 row, u64 column) const { return unscaled(row, column) * rows[row] * columns[column]; }
};

// The test for singularity. Along with the caller's right sides, the solver solves A z = p for a fixed vector p, the
// probe. If j is the index of the largest |z[j]|, and y is row j of A's inverse, then to first order the error in z[j]
// is at most
//
//   the sum over i of |y[i]| (|p - A z|[i] + tolerance (|A| |z|)[i]),
//
// which is the bound of Arioli, Demmel and Duff, "Solving sparse linear systems with sparse backward error" (1989).
// A counts as singular unless that bound is below |z[j]| / 2.
template <class T>
inline constexpr f64 kElementTolerance = sizeof(T) == sizeof(f32) ? 0x1p-24 : 0x1p-51;

// Of magnitude 1 to 2, and with no pattern that a matrix is likely to share.
BELAY_SHARED f64 probe_element(u64 row) {
  constexpr u64 kGoldenRatio = 0x9E3779B97F4A7C15;
  constexpr u64 kSignAndFraction = 0x800FFFFFFFFFFFFF;
  const u64 spread = (row + 1) * kGoldenRatio;
  return same_bits<f64>(((spread ^ spread >> 32) * kGoldenRatio & kSignAndFraction) | same_bits<u64>(1.0));
}

// The bound's factor in parentheses, for i = row.
template <class T>
BELAY_SHARED f64 row_uncertainty(const ScaledMatrix<T>& matrix, u64 order, u64 row, const f64* z) {
  f64 residual = probe_element(row);
  f64 magnitude = 0;
  for (u64 column = 0; column < order; ++column) {
    const f64 term = matrix(row, column) * z[column];
    residual -= term;
    magnitude += fabs(term);
  }
  return fabs(residual) + kElementTolerance<T> * magnitude;
}

// The terms are those of the bound. A NaN fails too.
BELAY_SHARED void check_error_bound(const f64* terms, u64 order, const f64* z, u64 j, const ItemFailures& failures) {
  f64 error = 0;
  for (u64 index = 0; index < order; ++index) {
    error += terms[index];
  }
  if (!(2 * error < fabs(z[j]))) {
    failures.report(Unsolvable::kNearlyDependent, j);
  }
}

}  // namespace belay::kernels
