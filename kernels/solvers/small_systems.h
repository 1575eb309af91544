// One small system, solved by one team, with the same bits on both back ends.
#pragma once

#include "kernels/matrices/batched_product.h"
#include "kernels/solvers/team.h"

namespace belay::kernels {

// An item's right sides are cut into parts, and a team solves for one part of one item.
template <class T>
struct SmallSystems {
  Stack<const T> coefficients;
  Stack<const T> right_sides;
  Stack<T> solutions;
  bool is_symmetric;
  u32 order;
  u32 part_width;
  u64 width;  // of the right sides
  u64 parts_per_item;
  ItemFailures failures;

  // A team's workspace. An odd stride puts the elements of a row in different banks of shared memory.
  [[nodiscard]] BELAY_SHARED u32 column_stride() const { return order | 1; }
  [[nodiscard]] BELAY_SHARED u32 numbers_needed() const { return column_stride() * (order + part_width + 4); }
  [[nodiscard]] BELAY_SHARED u32 words_needed() const { return 3 * order; }
};

// By Crout's method, in panels: A = L U, where L has the pivots on its diagonal and U has ones. With symmetry no rows
// are exchanged and each row of U is a multiple of L's column, which is Cholesky's method without its square roots.
template <class T>
class SmallSystem {
 public:
  BELAY_SHARED SmallSystem(const SmallSystems<T>& all, u64 part, Team team, f64* numbers, u64* words)
      : all_(all),
        team_(team),
        failures_{all.failures.first, all.failures.lines, part / all.parts_per_item},
        n_(all.order),
        first_side_(part % all.parts_per_item * all.part_width),
        end_(n_ + 1 + static_cast<u32>(lesser<u64>(all.part_width, all.width - first_side_))),
        a_{numbers, all.column_stride()},
        inverse_pivots_(a_[end_]),
        inverse_row_(a_[end_ + 1]),
        error_terms_(a_[end_ + 2]),
        row_sizes_(words),
        column_sizes_(row_sizes_ + n_),
        source_rows_(column_sizes_ + n_),
        matrix_{all.coefficients[failures_.item], all.is_symmetric, {row_sizes_}, {column_sizes_}} {}

  BELAY_SHARED void solve() const {
    choose_scales();
    load();
    eliminate();
    substitute_back();
    test_for_singularity();
  }

  BELAY_SHARED void store() const {
    const Strided<T> solutions = all_.solutions[failures_.item];
    team_.each_element(n_, end_ - n_ - 1, [&](u32 row, u32 side) {
      solutions(row, first_side_ + side) =
          failures_.narrowed<T>(a_[n_ + 1 + side][row] * matrix_.columns[row], first_side_ + side);
    });
  }

 private:
  static constexpr u32 kPanel = 8;

  template <class Element>
  [[nodiscard]] BELAY_SHARED u64 largest_of(Element element) const {
    u64 largest = 0;
    for (u32 index = 0; index < n_; ++index) {
      largest = greater(largest, magnitude_bits(element(index)));
    }
    return largest;
  }

  BELAY_SHARED void choose_scales() const {
    team_.each({0, n_}, [&](u32 row) {
      source_rows_[row] = row;
      row_sizes_[row] = all_.is_symmetric ? root_of_diagonal(matrix_.source(row, row))
                                          : largest_of([&](u32 column) { return matrix_.source(row, column); });
    });
    team_.sync();
    team_.each({0, n_}, [&](u32 column) {
      column_sizes_[column] =
          all_.is_symmetric ? row_sizes_[column]
                            : largest_of([&](u32 row) { return matrix_.source(row, column) * matrix_.rows[row]; });
    });
    team_.sync();
  }

  // The columns are the coefficients, the probe, and the right sides.
  BELAY_SHARED void load() const {
    team_.each_element(n_, n_, [&](u32 row, u32 column) {
      if (column <= row || !all_.is_symmetric) {
        a_[column][row] = failures_.finite(matrix_.source(row, column), Unsolvable::kMatrixNotFinite, column) *
                          matrix_.rows[row] * matrix_.columns[column];
      }
    });
    team_.each({0, n_}, [&](u32 row) { a_[n_][row] = probe_element(row); });
    const Strided<const T> sides = all_.right_sides[failures_.item];
    team_.each_element(n_, end_ - n_ - 1, [&](u32 row, u32 side) {
      const u64 column = first_side_ + side;
      a_[n_ + 1 + side][row] =
          failures_.finite(sides(row, column), Unsolvable::kRightSidesNotFinite, column) * matrix_.rows[row];
    });
    team_.sync();
  }

  template <class Element>
  BELAY_SHARED static void exchange(Element& one, Element& other) {
    const Element kept = one;
    one = other;
    other = kept;
  }

  BELAY_SHARED void exchange_rows(u32 one, u32 other) const {
    team_.sync();
    team_.each({0, end_}, [&](u32 column) { exchange(a_[column][one], a_[column][other]); });
    team_.each({0, 1}, [&](u32) { exchange(source_rows_[one], source_rows_[other]); });
    team_.sync();
  }

  // What an element is after the panel's steps so far.
  [[nodiscard]] BELAY_SHARED f64 reduced(u32 row, u32 column, Interval steps) const {
    f64 result = a_[column][row];
    for (u32 k = steps.begin; k < steps.end; ++k) {
      result -= a_[k][row] * a_[column][k];
    }
    return result;
  }

  // Finds column k of L and row k of U, which runs on through the right sides.
  BELAY_SHARED void take_step(u32 k, Interval earlier) const {
    team_.each({k, n_}, [&](u32 row) { a_[k][row] = reduced(row, k, earlier); });
    team_.sync();
    if (!all_.is_symmetric) {
      exchange_rows(k, team_.index_of_largest(a_[k], {k, n_}));
    }
    const f64 pivot = a_[k][k];
    team_.each({k + 1, end_}, [&](u32 column) {
      a_[column][k] = (all_.is_symmetric && column < n_ ? a_[k][column] : reduced(k, column, earlier)) / pivot;
    });
    team_.sync();
  }

  BELAY_SHARED void eliminate() const {
    for (u32 first = 0; first < n_; first += kPanel) {
      const Interval rest{lesser(first + kPanel, n_), n_};
      for (u32 k = first; k < rest.begin; ++k) {
        take_step(k, {first, k});
      }
      if (all_.is_symmetric) {
        team_.subtract_product<kPanel, true>(a_, rest, rest, first);
      }
      if (rest.begin < n_) {
        team_.subtract_product<kPanel, false>(a_, rest, {all_.is_symmetric ? n_ : rest.begin, end_}, first);
      }
      team_.sync();
    }
    team_.each({0, n_}, [&](u32 k) {
      inverse_pivots_[k] = 1 / a_[k][k];
      if (all_.is_symmetric ? !(a_[k][k] > 0) : a_[k][k] == 0) {
        failures_.report(Unsolvable::kBadPivot, k);
      }
    });
  }

  BELAY_SHARED void substitute_back() const {
    for (u32 k = n_ - 1; k > 0; --k) {
      team_.subtract_product<1, false>(a_, {0, k}, {n_, end_}, k);
      team_.sync();
    }
  }

  // Solves with the transposed factors. The result is in the order of the exchanged rows, and times the pivots.
  BELAY_SHARED void find_row_of_inverse(u32 row) const {
    f64* const y = inverse_row_;
    team_.each({0, n_}, [&](u32 i) { y[i] = i == row ? 1 : 0; });
    team_.sync();
    for (u32 k = 0; k + 1 < n_; ++k) {
      team_.each({k + 1, n_}, [&](u32 i) { y[i] -= a_[i][k] * y[k]; });
      team_.sync();
    }
    for (u32 k = n_ - 1; k > 0; --k) {
      team_.each({0, k}, [&](u32 i) { y[i] -= a_[i][k] * (y[k] * inverse_pivots_[k]); });
      team_.sync();
    }
  }

  // See conditioning.h.
  BELAY_SHARED void test_for_singularity() const {
    const f64* const z = a_[n_];
    const u32 largest = team_.index_of_largest(z, {0, n_});
    find_row_of_inverse(largest);
    team_.each({0, n_}, [&](u32 i) {
      error_terms_[i] = fabs(inverse_row_[i] * inverse_pivots_[i]) * row_uncertainty(matrix_, n_, source_rows_[i], z);
    });
    team_.sync();
    team_.each({0, 1}, [&](u32) { check_error_bound(error_terms_, n_, z, largest, failures_); });
  }

  const SmallSystems<T>& all_;
  Team team_;
  ItemFailures failures_;
  u32 n_;
  u64 first_side_;
  u32 end_;  // of the columns that are eliminated
  Columns a_;
  f64* inverse_pivots_;
  f64* inverse_row_;
  f64* error_terms_;
  u64* row_sizes_;
  u64* column_sizes_;
  u64* source_rows_;
  ScaledMatrix<T> matrix_;
};

inline constexpr u32 kMaxTeamThreads = 512;

template <class T>
struct SmallSystemArguments {
  SmallSystems<T> systems;
  u64 first_part;
  u64 end_part;
  u32 team_threads;
  f64* workspaces;  // one for each block, if they are too large for shared memory
};

}  // namespace belay::kernels
