// Reductions of fused expressions, bound by memory bandwidth. There is no atomic and nothing depends on the grid: the
// order in which a line's values are combined follows from its length alone.
#include "kernels/expressions/expression.cu"
#include "kernels/expressions/reducers.h"

namespace belay::kernels {

template <class Reducer>
__device__ void store(const ReductionPass& pass, u64 line, u64 segment, const Reducer& state) {
  if (pass.segments == 1) {
    static_cast<typename Reducer::Result*>(pass.output)[line] = state.result(pass.values);
  } else {
    static_cast<Reducer*>(pass.output)[line * pass.segments + segment] = state;
  }
}

template <class Reducer>
__device__ Reducer state_of_lane_above(const Reducer& own, u32 distance) {
  u64 words[sizeof(Reducer) / sizeof(u64)];
  memcpy(words, &own, sizeof own);
  for (u64& word : words) {
    word = __shfl_down_sync(~0U, word, distance);
  }
  Reducer other;
  memcpy(&other, words, sizeof other);
  return other;
}

// A few lanes share each segment. They take turns at runs of `Step` items, through absorb(state, line, position, end),
// and the first lane ends up with all their states merged.
template <class Reducer, u32 Step, class Absorb>
__device__ void reduce_segments(const ReductionPass& pass, Absorb absorb) {
  const u64 item = (pass.first_thread + grid_thread_index()) / pass.lanes;
  const u32 lane = threadIdx.x % pass.lanes;
  const u64 line = item / pass.segments;
  const u64 segment = item - line * pass.segments;
  const u64 end = line < pass.lines ? lesser((segment + 1) * pass.segment_length, pass.length) : 0;

  Reducer state;
  for (u64 position = segment * pass.segment_length + lane * Step; position < end; position += pass.lanes * Step) {
    absorb(state, line, position, end);
  }
  for (u32 distance = pass.lanes / 2; distance > 0; distance /= 2) {
    state.merge(state_of_lane_above(state, distance));
  }
  if (lane == 0 && line < pass.lines) {
    store(pass, line, segment, state);
  }
}

// For lines that are consecutive in the domain: its rows, or the whole.
template <class Expression, class Reducer>
__global__ void __launch_bounds__(kExpressionThreads)
    reduce_along(const ReduceArguments<Expression::kInputs> arguments) {
  constexpr u32 kWidth = Expression::kWidth;
  reduce_segments<Reducer, kWidth>(arguments.pass, [&](Reducer& state, u64 line, u64 position, u64 end) {
    const u64 start = line * arguments.pass.length;
    const Run<kWidth> run(arguments.domain, start + position, start + end);
    const auto values = Expression::compute(arguments.inputs, run);
#pragma unroll
    for (u32 index = 0; index < kWidth; ++index) {
      if (index < run.count()) {
        state.add(values.at[index], position + index);
      }
    }
  });
}

// For the domain's columns. A thread walks a few neighbouring ones down one segment, so a warp reads along rows.
template <class Expression, class Reducer>
__global__ void __launch_bounds__(kExpressionThreads)
    reduce_down(const ReduceArguments<Expression::kInputs> arguments) {
  constexpr u32 kWidth = Expression::kWidth;
  const ReductionPass& pass = arguments.pass;
  const u64 threads_across = (pass.lines + kWidth - 1) / kWidth;
  const u64 thread = pass.first_thread + grid_thread_index();
  const u64 segment = thread / threads_across;
  const u64 column = (thread - segment * threads_across) * kWidth;
  if (segment >= pass.segments) {
    return;
  }

  Reducer states[kWidth];
  for (u64 row = segment * pass.segment_length; row < lesser((segment + 1) * pass.segment_length, pass.length); ++row) {
    const Run<kWidth> run(arguments.domain, row * pass.lines + column, (row + 1) * pass.lines);
    const auto values = Expression::compute(arguments.inputs, run);
#pragma unroll
    for (u32 index = 0; index < kWidth; ++index) {
      states[index].add(values.at[index], row);
    }
  }
#pragma unroll
  for (u32 index = 0; index < kWidth; ++index) {
    if (column + index < pass.lines) {
      store(pass, column + index, segment, states[index]);
    }
  }
}

// A later pass, over the states of the one before.
template <class Reducer>
__global__ void __launch_bounds__(kExpressionThreads) merge_states(const MergeArguments arguments) {
  reduce_segments<Reducer, 1>(arguments.pass, [&](Reducer& state, u64 line, u64 position, u64) {
    state.merge(static_cast<const Reducer*>(arguments.states)[line * arguments.pass.length + position]);
  });
}

}  // namespace belay::kernels
