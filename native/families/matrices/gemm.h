// Single-threaded GEMM on the CPU, from Eigen.
#pragma once

#include <cstdint>

#include "backends/cpu/instruction_set.h"

namespace belay::matrices {

template <class T>
struct GemmOperand {
  const T* data;
  int64_t stride;  // between rows if they are contiguous, else between columns
  bool has_contiguous_rows;
};

// target (rows x columns, with contiguous rows) = alpha (left x right) + beta target
template <class T>
struct Gemm {
  int64_t rows;
  int64_t columns;
  int64_t depth;
  T alpha;
  GemmOperand<T> left;
  GemmOperand<T> right;
  T beta;
  T* target;
  int64_t target_stride;
};

struct GemmFunctions {
  void (*f32)(const Gemm<float>&);
  void (*f64)(const Gemm<double>&);
};

BELAY_SIMD_TABLE(GemmFunctions, gemm_functions)

}  // namespace belay::matrices
