// Adds the tasks of kernels/solvers/tasks.h, which surround a back end's factorization.
#pragma once

#include <vector>

#include "belay/ordering.h"
#include "belay/reduction.h"
#include "core/view.h"
#include "families/solvers/engine.h"
#include "kernels/solvers/tasks.h"

namespace belay::solvers {

// A kernels::ScaledMatrix of either type.
struct Operand {
  View source;
  bool is_symmetric = false;
  kernels::Scales rows = {};
  kernels::Scales columns = {};
};

// For one item. No view that it is given is empty.
class Steps {
 public:
  // Solves with a matrix or its transpose, in place.
  using Solve = FunctionRef<void(Transpose, const View& sides)>;

  Steps(Work& work, kernels::ItemFailures failures) : work_(work), failures_(failures) {}

  // Refuses one that is too large for the back end.
  [[nodiscard]] View matrix(uint64_t rows, uint64_t columns) const;
  [[nodiscard]] View zeros(uint64_t rows, uint64_t columns) const;
  [[nodiscard]] View integers(uint64_t count) const;

  // The factors that scale the largest element of each row, each column, or the whole to about 1.
  [[nodiscard]] kernels::Scales scales_of(const Operand& operand, belay_per per) const;

  // The factors that scale the diagonal to about 1, when applied to both rows and columns.
  [[nodiscard]] kernels::Scales scales_of_diagonal(const View& matrix) const;

  // `cause` is reported for a NaN or an infinity.
  void load(const View& target, const Operand& operand, kernels::Unsolvable cause) const;
  void store(const View& target, const View& source, const kernels::Finishing& how) const;

  void report_status(const View& status, kernels::Unsolvable cause) const;

  void test_for_singularity(const Operand& matrix, Solve solve) const;

  // `r` is of a matrix with that type and that many rows.
  void test_rank(const View& r, ElementType type, uint64_t rows, Solve solve) const;

  [[nodiscard]] const uint64_t* leaders_of_columns(const View& vectors) const;
  [[nodiscard]] const uint64_t* places_of(const View& values, belay_order order) const;

 private:
  Work& work_;
  kernels::ItemFailures failures_;
};

void copy_upper_triangle(Work& work, const View& target, const View& source);

std::vector<cuda::KernelName> task_kernels();

}  // namespace belay::solvers
