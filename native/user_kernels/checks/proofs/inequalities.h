// Bounds an integer under linear inequalities, by Fourier-Motzkin elimination. Each derived inequality is divided by
// the greatest common divisor of its factors and rounded, as in Pugh's Omega test, which is how 4 * i < 4 * n comes to
// mean 4 * i + 4 <= 4 * n. Whatever would grow too large is dropped, which only loosens the bound.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "user_kernels/checks/proofs/sum.h"

namespace belay::proofs {

class Inequalities {
 public:
  // Below every bound: the inequalities have no solution.
  static constexpr Wide kNever = -(Wide{1} << 120);

  // `ranges` are those of all unknowns, and `high` is a bound of the goal that is already known.
  Inequalities(std::span<const Range> ranges, const Sum& goal, Wide high);

  // Whether the goal, or an inequality so far, has that unknown.
  [[nodiscard]] bool involves(Unknown unknown) const { return column_of(unknown) < columns_; }

  // Adds sum >= 0.
  void add(const Sum& sum) { add(sum, 0); }

  // An upper bound of the goal. `effort` grows with the work done.
  Wide solve(uint64_t& effort);

 private:
  static constexpr size_t kMostColumns = 16;
  static constexpr size_t kMostRows = 96;

  // dot(factors, columns) + constant >= 0. Column 0 is a variable that is at most the goal, and each other column is an
  // unknown.
  struct Row {
    std::array<int64_t, kMostColumns> factors{};
    Wide constant = 0;
  };

  [[nodiscard]] size_t column_of(Unknown unknown) const;
  [[nodiscard]] size_t cheapest_column() const;
  void add(const Sum& sum, int64_t goal_factor);
  void add_row(Row row);
  void add_combination(const Row& lower, const Row& upper, size_t column);
  uint64_t eliminate(size_t column);

  std::span<const Range> all_ranges_;
  Wide high_;
  size_t columns_ = 1;
  std::array<Unknown, kMostColumns> unknowns_{};
  std::array<Range, kMostColumns> ranges_{};  // in place of the rows that have only one column
  std::vector<Row> rows_;
  bool is_empty_ = false;
};

}  // namespace belay::proofs
