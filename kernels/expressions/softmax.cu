// Softmax of each row. A few lanes share a row and keep it in registers, so it is read once. Bound by memory bandwidth.
#include "kernels/expressions/expression.cu"

namespace belay::kernels {

// Every one of the lanes gets the result.
template <class T, class Combine>
__device__ T across(u32 lanes, T value, Combine combine) {
  for (u32 distance = lanes / 2; distance > 0; distance /= 2) {
    value = combine(value, __shfl_xor_sync(~0U, value, distance));
  }
  return value;
}

template <class Expression, class Result, u32 Runs>
__global__ void __launch_bounds__(kExpressionThreads) softmax(const SoftmaxArguments<Expression::kInputs> arguments) {
  using T = Computed<Result>;
  constexpr u32 kWidth = Expression::kWidth;
  const u32 lanes = arguments.lanes;
  const u64 row = grid_thread_index() >> (__ffs(lanes) - 1);
  const u32 length = row < arguments.rows ? arguments.domain.columns : 0;
  const auto run_at = [&](u32 index) {
    const u32 column = lesser((index * lanes + (threadIdx.x & (lanes - 1))) * kWidth, length);
    return Run<kWidth>(arguments.domain, row, column, lesser(kWidth, length - column));
  };

  // A NaN need not count as the greatest, since it reaches every result through the sum.
  const T nothing = -T(same_bits<f32>(0x7F800000));
  Values<T, kWidth> values[Runs];
  T greatest = nothing;
#pragma unroll
  for (u32 index = 0; index < Runs; ++index) {
    const Run<kWidth> run = run_at(index);
    values[index] = run.count() > 0 ? Expression::compute(arguments.inputs, run) : Values<T, kWidth>{};
  }
#pragma unroll
  for (u32 index = 0; index < Runs * kWidth; ++index) {
    T& value = values[index / kWidth].at[index % kWidth];
    value = index % kWidth < run_at(index / kWidth).count() ? value : nothing;
    greatest = fmax(greatest, value);
  }
  greatest = across(lanes, greatest, [](T a, T b) { return fmax(a, b); });

  T sum = 0;
#pragma unroll
  for (u32 index = 0; index < Runs * kWidth; ++index) {
    T& value = values[index / kWidth].at[index % kWidth];
    value = exp(value - greatest);
    sum += value;
  }
  const T scale = 1 / across(lanes, sum, [](T a, T b) { return a + b; });

#pragma unroll
  for (u32 index = 0; index < Runs; ++index) {
    Values<Result, kWidth> results;
#pragma unroll
    for (u32 element = 0; element < kWidth; ++element) {
      results.at[element] = Result(values[index].at[element] * scale);
    }
    run_at(index).store(arguments.target, results);
  }
}

}  // namespace belay::kernels
