// The build renames Eigen's namespace for each instruction set, which keeps the builds' templates apart.

// Packing buffers go on the heap: the caller's stack may be a small one of the JVM's.
#define EIGEN_STACK_ALLOCATION_LIMIT 16384
#define EIGEN_DONT_PARALLELIZE
#define EIGEN_MPL2_ONLY
#define EIGEN_NO_DEBUG

#include "families/matrices/gemm.h"

#include <Eigen/Core>

namespace belay::matrices::BELAY_ISA {
namespace {

template <class T, int Order>
using Dense = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Order>;

template <class Matrix>
using Mapped = Eigen::Map<Matrix, Eigen::Unaligned, Eigen::OuterStride<>>;

template <class T, class Visitor>
void with_map(const GemmOperand<T>& operand, int64_t rows, int64_t columns, const Visitor& visit) {
  const Eigen::OuterStride<> stride(operand.stride);
  if (operand.has_contiguous_rows) {
    visit(Mapped<const Dense<T, Eigen::RowMajor>>(operand.data, rows, columns, stride));
  } else {
    visit(Mapped<const Dense<T, Eigen::ColMajor>>(operand.data, rows, columns, stride));
  }
}

template <class T>
void multiply(const Gemm<T>& gemm) {
  Mapped<Dense<T, Eigen::RowMajor>> target(gemm.target, gemm.rows, gemm.columns,
                                           Eigen::OuterStride<>(gemm.target_stride));
  if (gemm.beta == 0) {
    target.setZero();
  } else if (gemm.beta != 1) {
    target *= gemm.beta;
  }
  with_map(gemm.left, gemm.rows, gemm.depth, [&](const auto& left) {
    with_map(gemm.right, gemm.depth, gemm.columns,
             [&](const auto& right) { target.noalias() += gemm.alpha * left * right; });
  });
}

}  // namespace

const GemmFunctions gemm_functions{multiply<float>, multiply<double>};

}  // namespace belay::matrices::BELAY_ISA
