// The CPU's factorizations are recursive, so that nearly all their work is products, which Eigen's kernels do on many
// threads. How work is divided depends on the shapes alone, so the bits do not depend on the number of threads.
#pragma once

#include <cstdint>
#include <vector>

#include "base/basics.h"
#include "core/thread_pool.h"

namespace belay::solvers::host {

// A view of f64, of which one stride is 1.
struct Dense {
  double* data;
  uint64_t rows;
  uint64_t columns;
  uint64_t row_stride;
  uint64_t column_stride;

  double& operator()(uint64_t row, uint64_t column) const { return data[row * row_stride + column * column_stride]; }

  [[nodiscard]] Dense transposed() const { return {data, columns, rows, column_stride, row_stride}; }

  // The first `count` lines, and all but those.
  [[nodiscard]] Dense top(uint64_t count) const { return {data, count, columns, row_stride, column_stride}; }
  [[nodiscard]] Dense left(uint64_t count) const { return {data, rows, count, row_stride, column_stride}; }
  [[nodiscard]] Dense below(uint64_t count) const {
    return {count == rows ? data : data + count * row_stride, rows - count, columns, row_stride, column_stride};
  }
  [[nodiscard]] Dense right_of(uint64_t count) const { return transposed().below(count).transposed(); }

  [[nodiscard]] Dense column(uint64_t index) const { return right_of(index).left(1); }
};

// A matrix cut before one row and the column of the same number.
struct Quarters {
  Quarters(Dense whole, uint64_t cut)
      : first(whole.top(cut).left(cut)),
        above(whole.top(cut).right_of(cut)),
        below(whole.below(cut).left(cut)),
        last(whole.below(cut).right_of(cut)) {}

  Dense first;
  Dense above;
  Dense below;
  Dense last;
};

// Column-major zeros.
class Scratch : Immovable {
  std::vector<double> elements_;

 public:
  Scratch(uint64_t rows, uint64_t columns)
      : elements_(rows * columns), view{elements_.data(), rows, columns, 1, rows} {}

  const Dense view;
};

// Calls visit(element of target, element of other) for each place.
template <class Visitor>
void for_each_pair(Dense target, Dense other, Visitor visit) {
  for (uint64_t column = 0; column < target.columns; ++column) {
    for (uint64_t row = 0; row < target.rows; ++row) {
      visit(target(row, column), other(row, column));
    }
  }
}

void assign(Dense target, Dense source);
void scale(Dense target, double factor);
void clear(Dense target);

// target = alpha (left x right) + beta target
void multiply(ThreadPool& threads, Dense target, Dense left, Dense right, double alpha = 1, double beta = 0);

inline void subtract_product(ThreadPool& threads, Dense target, Dense left, Dense right) {
  multiply(threads, target, left, right, -1, 1);
}

// Of two columns.
double dot(ThreadPool& threads, Dense left, Dense right);

}  // namespace belay::solvers::host
