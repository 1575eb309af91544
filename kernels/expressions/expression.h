// The arguments of a fused expression's kernels. All of it is data, so no shape, stride or scalar needs a new kernel.
#pragma once

#include "kernels/common/common.h"

namespace belay::kernels {

inline constexpr u32 kExpressionThreads = 256;

// The kernels' arguments end in an array of inputs. The host fills one of this length, and a launch takes only as much
// of it as the kernel declares.
inline constexpr u32 kMaxInputs = 128;

// A scalar, or a matrix broadcast to the result's shape, with a stride of 0 along a broadcast axis.
struct Input {
  // In place of a column stride, for a contiguous row-major matrix of the result's shape.
  static constexpr u64 kDense = ~u64{0};

  union {
    void* data;
    u64 scalar;  // its bytes come first
  };
  u64 row_stride;
  u64 column_stride;

  [[nodiscard]] BELAY_SHARED bool is_dense() const { return column_stride == kDense; }
};

// The result's elements, counted row by row.
struct Domain {
  u64 count;
  u64 columns;
  bool is_dense;  // all matrices are dense, so an element's row and column are not needed
};

template <u32 Inputs>
struct AssignArguments {
  Domain domain;
  Input target;
  Input inputs[Inputs];
};

// One pass of a reduction: each line (a row, a column, or the whole) is cut into segments, and each of those gives one
// partial state, stored as [line][segment]. A pass with one segment stores the results instead.
struct ReductionPass {
  u64 lines;
  u64 length;  // of a line, in this pass's values or states
  u64 segment_length;
  u64 segments;
  u32 lanes;         // that share a segment: a power of two, at most a warp
  u64 values;        // in a line, at the start of the whole reduction
  u64 first_thread;  // of this launch, since a long pass takes several
  void* output;
};

template <u32 Inputs>
struct ReduceArguments {
  Domain domain;
  ReductionPass pass;
  Input inputs[Inputs];
};

// A lane keeps its part of a row in registers: at most this many runs.
inline constexpr u32 kMaxSoftmaxRuns = 16;

template <u32 Inputs>
struct SoftmaxArguments {
  Domain domain;
  u64 rows;
  u32 lanes;  // that share a row: a power of two, at most a warp
  Input target;
  Input inputs[Inputs];
};

struct MergeArguments {
  ReductionPass pass;
  const void* states;
};

}  // namespace belay::kernels
