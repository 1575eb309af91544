// The kernel that stores a fused expression, and the Run through which every expression kernel reads its inputs.
//
// The host generates only a struct Expression: kInputs, kWidth, and compute(inputs, run). A thread computes a run of
// kWidth neighbouring elements, with one vector access for each matrix in which they are contiguous and aligned. It is
// bound by memory bandwidth, unless the expression has many functions.
#pragma once

#include "kernels/common/values.h"
#include "kernels/expressions/expression.h"
#include "kernels/expressions/functions.h"

namespace belay::kernels {

template <class T>
__device__ T scalar_of(const Input& input) {
  T value;
  memcpy(&value, &input.scalar, sizeof value);
  return value;
}

// Up to Width consecutive elements of the domain.
template <u32 Width>
class Run {
 public:
  __device__ Run(const Domain& domain, u64 first, u64 end)
      : first_(first), count_(lesser<u64>(Width, end - first)), columns_(domain.columns) {
    row_ = domain.is_dense ? 0 : first / columns_;
    column_ = first - row_ * columns_;
  }

  // Within one row, from that column on.
  __device__ Run(const Domain& domain, u64 row, u64 column, u32 count)
      : first_(row * domain.columns + column), count_(count), columns_(domain.columns), row_(row), column_(column) {}

  __device__ u32 count() const { return count_; }

  template <class T>
  __device__ Values<T, Width> load(const Input& input) const {
    if (const Values<T, Width>* whole = as_vector<T>(input)) {
      return *whole;
    }
    Values<T, Width> values{};
    if (input.column_stride == 0 && is_in_one_row()) {
      const T repeated = static_cast<const T*>(input.data)[row_ * input.row_stride];
#pragma unroll
      for (T& value : values.at) {
        value = repeated;
      }
      return values;
    }
    for_each_element<T>(input, [&](u32 index, const T& element) { values.at[index] = element; });
    return values;
  }

  template <class T>
  __device__ void store(const Input& target, const Values<T, Width>& values) const {
    if (Values<T, Width>* whole = as_vector<T>(target)) {
      *whole = values;
    } else {
      for_each_element<T>(target, [&](u32 index, T& element) { element = values.at[index]; });
    }
  }

 private:
  __device__ bool is_in_one_row() const { return column_ + Width <= columns_; }

  template <class T>
  __device__ Values<T, Width>* as_vector(const Input& input) const {
    T* const first = static_cast<T*>(input.data) + (input.is_dense() ? first_ : row_ * input.row_stride + column_);
    const bool lie_together = input.is_dense() || (input.column_stride == 1 && is_in_one_row());
    return lie_together && count_ == Width ? Values<T, Width>::starting_at(first) : nullptr;
  }

  template <class T, class Visitor>
  __device__ void for_each_element(const Input& input, Visitor visit) const {
    u64 row = row_;
    u64 column = column_;
#pragma unroll
    for (u32 index = 0; index < Width; ++index) {
      if (index < count_) {
        const u64 offset = input.is_dense() ? first_ + index : row * input.row_stride + column * input.column_stride;
        visit(index, static_cast<T*>(input.data)[offset]);
      }
      if (++column == columns_) {
        column = 0;
        ++row;
      }
    }
  }

  u64 first_;
  u32 count_;
  u64 columns_;
  u64 row_;
  u64 column_;
};

template <class Expression>
__global__ void __launch_bounds__(kExpressionThreads) assign(const AssignArguments<Expression::kInputs> arguments) {
  const u64 first = grid_thread_index() * Expression::kWidth;
  if (first < arguments.domain.count) {
    const Run<Expression::kWidth> run(arguments.domain, first, arguments.domain.count);
    run.store(arguments.target, Expression::compute(arguments.inputs, run));
  }
}

}  // namespace belay::kernels
