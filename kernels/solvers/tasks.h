// The steps around a large factorization: scaling and loading the operands, testing for singularity, and storing the
// results. Each task has one item.
#pragma once

#include "kernels/common/tasks.h"
#include "kernels/solvers/conditioning.h"

namespace belay::kernels {

// Goes through a matrix in strips of rows, so that a warp or a cache serves either layout well.
struct Strips {
  static constexpr u64 kRows = 8;

  u64 rows;
  u64 columns;

  [[nodiscard]] BELAY_SHARED u64 count() const { return (rows + kRows - 1) / kRows * kRows * columns; }

  template <class Visitor>
  BELAY_SHARED void each(Share share, Visitor visit) const {
    share.each(count(), [&](u64 index) {
      const u64 strip = index / kRows / columns;
      if (const u64 row = strip * kRows + index % kRows; row < rows) {
        visit(row, index / kRows - strip * columns);
      }
    });
  }
};

BELAY_SHARED void raise_to(u64* word, u64 value) {
  if (atomic_load(word) < value) {
    atomic_max(word, value);
  }
}

// Finds the words of a Scales: for each row, for each column, or for all.
template <class T>
struct FindLargest {
  using Element = T;
  static constexpr const char* kName = "FindLargest";
  static constexpr const char* kFile = "solvers/tasks.h";
  ScaledMatrix<T> matrix;
  Strips strips;
  Strided<u64> largest;  // zeros at first, and repeated by a stride of 0

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    strips.each(share,
                [&](u64 row, u64 column) { raise_to(&largest(row, column), magnitude_bits(matrix(row, column))); });
  }
};

// The same for both sides of a positive definite matrix.
template <class T>
struct FindRoots {
  using Element = T;
  static constexpr const char* kName = "FindRoots";
  static constexpr const char* kFile = "solvers/tasks.h";
  Strided<const T> matrix;
  u64 order;
  u64* roots;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(order, [&](u64 index) { roots[index] = root_of_diagonal(matrix(index, index)); });
  }
};

// A NaN or an infinity becomes 0, since an iteration might never end on it.
template <class T>
struct LoadOperand {
  using Element = T;
  static constexpr const char* kName = "LoadOperand";
  static constexpr const char* kFile = "solvers/tasks.h";
  ScaledMatrix<T> matrix;
  Strips strips;
  Strided<f64> target;
  ItemFailures failures;
  Unsolvable cause;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    strips.each(share, [&](u64 row, u64 column) {
      target(row, column) =
          failures.finite(matrix.unscaled(row, column), cause, column) * matrix.rows[row] * matrix.columns[column];
    });
  }
};

struct LoadProbe {
  static constexpr const char* kName = "LoadProbe";
  static constexpr const char* kFile = "solvers/tasks.h";
  f64* probe;
  u64 order;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(order, [&](u64 row) { probe[row] = probe_element(row); });
  }
};

// Moves R out of LAPACK's QR factors.
struct CopyUpperTriangle {
  static constexpr const char* kName = "CopyUpperTriangle";
  static constexpr const char* kFile = "solvers/tasks.h";
  Strided<const f64> source;
  Strips strips;
  Strided<f64> target;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    strips.each(share, [&](u64 row, u64 column) { target(row, column) = row <= column ? source(row, column) : 0; });
  }
};

// It has one element.
struct ReportStatus {
  static constexpr const char* kName = "ReportStatus";
  static constexpr const char* kFile = "solvers/tasks.h";
  const i32* status;  // as LAPACK's: 0, or a line counted from 1
  ItemFailures failures;
  Unsolvable cause;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(*status == 0 ? 0 : 1,
               [&](u64) { failures.report(cause, lesser(static_cast<u64>(*status), failures.lines) - 1); });
  }
};

// The vectors of the test for singularity; see conditioning.h.
struct Probing {
  u64 order;
  const f64* z;
  f64* y;
  f64* terms;
  u64* largest;  // the index j
};

// Makes y the unit vector j, from zeros. It has one element.
struct ChooseRowOfInverse {
  static constexpr const char* kName = "ChooseRowOfInverse";
  static constexpr const char* kFile = "solvers/tasks.h";
  Probing probing;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(1, [&](u64) {
      *probing.largest = index_of_largest(probing.z, probing.order);
      probing.y[*probing.largest] = 1;
    });
  }
};

template <class T>
struct FindErrorTerms {
  using Element = T;
  static constexpr const char* kName = "FindErrorTerms";
  static constexpr const char* kFile = "solvers/tasks.h";
  Probing probing;
  ScaledMatrix<T> matrix;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(probing.order, [&](u64 row) {
      probing.terms[row] = fabs(probing.y[row]) * row_uncertainty(matrix, probing.order, row, probing.z);
    });
  }
};

// The same test, for the R of a QR factorization. QR's backward error is small for each column as a whole, but not for
// each element, so the bound on the error in z[j] is the sum over k of tolerance ||y|| ||column k|| |z[k]|.
struct FindRankErrorTerms {
  static constexpr const char* kName = "FindRankErrorTerms";
  static constexpr const char* kFile = "solvers/tasks.h";
  Probing probing;
  const f64* r;  // column-major
  f64 tolerance;
  ItemFailures failures;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(probing.order, [&](u64 k) {
      const f64* const column = r + k * probing.order;
      if (column[k] == 0) {
        failures.report(Unsolvable::kBadPivot, k);
      }
      probing.terms[k] =
          tolerance * length_of(probing.y, probing.order) * length_of(column, k + 1) * fabs(probing.z[k]);
    });
  }

  BELAY_SHARED static f64 length_of(const f64* vector, u64 count) {
    f64 squares = 0;
    for (u64 index = 0; index < count; ++index) {
      squares += vector[index] * vector[index];
    }
    return sqrt(squares);
  }
};

// It has one element.
struct CheckErrorBound {
  static constexpr const char* kName = "CheckErrorBound";
  static constexpr const char* kFile = "solvers/tasks.h";
  Probing probing;
  ItemFailures failures;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(1, [&](u64) { check_error_bound(probing.terms, probing.order, probing.z, *probing.largest, failures); });
  }
};

// A vector's sign is that of its leader: the first component whose magnitude is the largest, up to rounding. So the
// back ends agree on a vector such as (1, -1).
struct FindLeaders {
  static constexpr const char* kName = "FindLeaders";
  static constexpr const char* kFile = "solvers/tasks.h";
  static constexpr f64 kTie = 1 - 0x1p-20;
  Strided<const f64> vectors;  // in columns
  Strips strips;
  const u64* largest;
  u64* leaders;  // zeros at first; then the complement of (2 row + whether it is negative)

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    strips.each(share, [&](u64 row, u64 column) {
      if (const f64 value = vectors(row, column); fabs(value) >= kTie * same_bits<f64>(largest[column])) {
        raise_to(&leaders[column], ~(2 * row + (value < 0 ? 1 : 0)));
      }
    });
  }

  BELAY_SHARED static bool is_negative(u64 leader) { return leader % 2 == 0; }
};

// Where each value belongs among the sorted ones. cuSOLVER's own order can be out by a rounding error.
struct FindPlaces {
  static constexpr const char* kName = "FindPlaces";
  static constexpr const char* kFile = "solvers/tasks.h";
  const f64* values;
  u64 count;
  f64 direction;  // 1 ascends, and -1 descends
  u64* places;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    share.each(count, [&](u64 own) {
      u64 place = 0;
      for (u64 other = 0; other < count; ++other) {
        const f64 gap = direction * (values[own] - values[other]);
        place += gap > 0 || (gap == 0 && other < own) ? 1 : 0;
      }
      places[own] = place;
    });
  }
};

// How a result differs from what was computed. By default it does not.
struct Finishing {
  Scales factors = {};  // of the rows
  Scales divisors = {};
  const u64* leaders = nullptr;  // of the columns, which are negated where theirs is negative
  const u64* places = nullptr;   // of the columns
};

template <class T>
struct StoreResult {
  using Element = T;
  static constexpr const char* kName = "StoreResult";
  static constexpr const char* kFile = "solvers/tasks.h";
  Strided<const f64> source;
  Strips strips;
  Strided<T> target;
  Finishing how;
  ItemFailures failures;

  BELAY_SHARED void operator()(u64 /*item*/, Share share) const {
    strips.each(share, [&](u64 row, u64 column) {
      const f64 value = source(row, column) * how.factors[row] * how.divisors.inverse(row);
      const bool flips = how.leaders != nullptr && FindLeaders::is_negative(how.leaders[column]);
      const u64 place = how.places == nullptr ? column : how.places[column];
      target(row, place) = failures.narrowed<T>(flips ? 0 - value : value, place);  // which makes no -0
    });
  }
};

}  // namespace belay::kernels
