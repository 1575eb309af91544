#include "families/solvers/host/dense.h"

#include <algorithm>
#include <utility>

#include "families/matrices/gemm.h"

namespace belay::solvers::host {
namespace {

matrices::GemmOperand<double> operand_of(Dense matrix) {
  const bool has_contiguous_rows = matrix.column_stride == 1;
  return {matrix.data, static_cast<int64_t>(has_contiguous_rows ? matrix.row_stride : matrix.column_stride),
          has_contiguous_rows};
}

// A thin product is bound by memory, so it counts as a little thicker.
bool suits_one_thread(uint64_t rows, uint64_t columns, uint64_t depth) {
  constexpr uint64_t kPadding = 16;
  constexpr uint64_t kMaxMultiplies = uint64_t{1} << 23;
  return (rows + kPadding) * (columns + kPadding) <= kMaxMultiplies / (depth + kPadding);
}

}  // namespace

void assign(Dense target, Dense source) {
  for_each_pair(target, source, [](double& element, double value) { element = value; });
}

void scale(Dense target, double factor) {
  for_each_pair(target, target, [factor](double& element, double value) { element = value * factor; });
}

void clear(Dense target) {
  for_each_pair(target, target, [](double& element, double /*value*/) { element = 0; });
}

// Halves the product until it is small. Unlike a user's product, its inner dimension is often far larger than the other
// two.
void multiply(ThreadPool& threads, Dense target, Dense left, Dense right, double alpha, double beta) {
  const uint64_t depth = left.columns;
  if (target.rows == 0 || target.columns == 0) {
    return;
  }
  if (suits_one_thread(target.rows, target.columns, depth)) {
    if (target.column_stride != 1) {
      target = target.transposed();
      left = std::exchange(right, left.transposed()).transposed();
    }
    matrices::gemm_functions().f64({static_cast<int64_t>(target.rows), static_cast<int64_t>(target.columns),
                                    static_cast<int64_t>(depth), alpha, operand_of(left), operand_of(right), beta,
                                    target.data, static_cast<int64_t>(target.row_stride)});
  } else if (depth > 2 * std::max(target.rows, target.columns)) {
    const Scratch rest(target.rows, target.columns);
    threads.for_each(2, [&](size_t half) {
      half == 0 ? multiply(threads, target, left.left(depth / 2), right.top(depth / 2), alpha, beta)
                : multiply(threads, rest.view, left.right_of(depth / 2), right.below(depth / 2), alpha);
    });
    for_each_pair(target, rest.view, [](double& element, double value) { element += value; });
  } else if (target.rows < target.columns) {
    multiply(threads, target.transposed(), right.transposed(), left.transposed(), alpha, beta);
  } else {
    const uint64_t cut = target.rows / 2;
    threads.for_each(2, [&](size_t half) {
      half == 0 ? multiply(threads, target.top(cut), left.top(cut), right, alpha, beta)
                : multiply(threads, target.below(cut), left.below(cut), right, alpha, beta);
    });
  }
}

double dot(ThreadPool& threads, Dense left, Dense right) {
  double result = 0;
  multiply(threads, {&result, 1, 1, 1, 1}, left.transposed(), right);
  return result;
}

}  // namespace belay::solvers::host
