// Calls Eigen's GEMM and GEMV kernels as Eigen's own BLAS does. Its expression templates lead to the same kernels, and
// take several times as long to compile.
//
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

using Eigen::ColMajor;
using Eigen::Dynamic;
using Eigen::Index;
using Eigen::RowMajor;

// A vector whose elements are `step` apart.
template <class T>
struct Strided {
  T& operator[](Index index) const { return data[index * step]; }

  T* data;
  Index step;
};

template <class T>
GemmOperand<T> transposed(const GemmOperand<T>& matrix) {
  return {matrix.data, matrix.stride, !matrix.has_contiguous_rows};
}

template <class T>
Strided<const T> row_of(const GemmOperand<T>& matrix, Index row) {
  return matrix.has_contiguous_rows ? Strided<const T>{matrix.data + row * matrix.stride, 1}
                                    : Strided<const T>{matrix.data + row, matrix.stride};
}

template <class T>
Strided<const T> column_of(const GemmOperand<T>& matrix, Index column) {
  return row_of(transposed(matrix), column);
}

template <class T>
void copy(Strided<T> to, Strided<const T> from, Index count) {
  for (Index i = 0; i < count; ++i) {
    to[i] = from[i];
  }
}

// A beta of 0 overwrites the target, NaNs and all.
template <class T>
T scaled(T element, T beta) {
  return beta == 0 ? 0 : beta * element;
}

template <class T>
void scale_target(const Gemm<T>& gemm) {
  const T beta = gemm.beta;
  for (Index row = 0; row < gemm.rows; ++row) {
    T* const elements = gemm.target + row * gemm.target_stride;
    for (Index column = 0; column < gemm.columns; ++column) {
      elements[column] = scaled(elements[column], beta);
    }
  }
}

// Several dot products at once, since each by itself would wait for its own additions.
template <unsigned Columns, class T>
void compute_elements(const Gemm<T>& gemm, Index row, Index first_column) {
  const Strided<const T> left = row_of(gemm.left, row);
  T sums[Columns]{};
  for (Index k = 0; k < gemm.depth; ++k) {
    const Strided<const T> right = row_of(gemm.right, k);
    for (Index i = 0; i < Columns; ++i) {
      sums[i] += left[k] * right[first_column + i];
    }
  }
  T* const target = gemm.target + row * gemm.target_stride + first_column;
  for (Index i = 0; i < Columns; ++i) {
    target[i] = scaled(target[i], gemm.beta) + gemm.alpha * sums[i];
  }
}

// For products so small that packing the operands would cost more than it saves.
template <class T>
void multiply_small(const Gemm<T> gemm) {
  for (Index row = 0; row < gemm.rows; ++row) {
    Index column = 0;
    for (; column + 4 <= gemm.columns; column += 4) {
      compute_elements<4>(gemm, row, column);
    }
    for (; column < gemm.columns; ++column) {
      compute_elements<1>(gemm, row, column);
    }
  }
}

// The row-major kernel needs a contiguous x, and the column-major one a contiguous y.
template <int Order, class T>
void gemv(Index rows, Index depth, T alpha, const GemmOperand<T>& matrix, Strided<const T> x, Strided<T> y) {
  using Matrix = Eigen::internal::const_blas_data_mapper<T, Index, Order>;
  using Vector = Eigen::internal::const_blas_data_mapper<T, Index, Order == RowMajor ? ColMajor : RowMajor>;
  Eigen::internal::general_matrix_vector_product<Index, T, Matrix, Order, false, T, Vector, false>::run(
      rows, depth, Matrix(matrix.data, matrix.stride), Vector(x.data, x.step), y.data, y.step, alpha);
}

// y += alpha (matrix x)
template <class T>
void add_vector_product(Index rows, Index depth, T alpha, const GemmOperand<T>& matrix, Strided<const T> x,
                        Strided<T> y) {
  using Vector = Eigen::Matrix<T, Dynamic, 1>;
  Vector contiguous;
  if (matrix.has_contiguous_rows) {
    if (x.step != 1) {
      contiguous.resize(depth);
      copy<T>({contiguous.data(), 1}, x, depth);
      x = {contiguous.data(), 1};
    }
    if (rows == 1) {
      y[0] += alpha * Vector::Map(matrix.data, depth).dot(Vector::Map(x.data, depth));
    } else {
      gemv<RowMajor>(rows, depth, alpha, matrix, x, y);
    }
  } else if (y.step == 1) {
    gemv<ColMajor>(rows, depth, alpha, matrix, x, y);
  } else {
    contiguous.resize(rows);
    copy<T>({contiguous.data(), 1}, {y.data, y.step}, rows);
    gemv<ColMajor, T>(rows, depth, alpha, matrix, x, {contiguous.data(), 1});
    copy<T>(y, {contiguous.data(), 1}, rows);
  }
}

template <int LeftOrder, int RightOrder, class T>
void add_matrix_product(const Gemm<T>& gemm) {
  Eigen::internal::gemm_blocking_space<RowMajor, T, T, Dynamic, Dynamic, Dynamic> blocking(
      gemm.rows, gemm.columns, gemm.depth, /*num_threads=*/1, /*l3_blocking=*/true);
  Eigen::internal::general_matrix_matrix_product<Index, T, LeftOrder, false, T, RightOrder, false, RowMajor, 1>::run(
      gemm.rows, gemm.columns, gemm.depth, gemm.left.data, gemm.left.stride, gemm.right.data, gemm.right.stride,
      gemm.target, 1, gemm.target_stride, gemm.alpha, blocking);
}

template <class T>
void multiply(const Gemm<T>& gemm) {
  if (gemm.depth == 0) {
    scale_target(gemm);
    return;
  }
  if (gemm.rows + gemm.columns + gemm.depth < EIGEN_GEMM_TO_COEFFBASED_THRESHOLD) {
    multiply_small(gemm);
    return;
  }
  if (gemm.beta != 1) {
    scale_target(gemm);
  }
  if (gemm.columns == 1) {
    add_vector_product<T>(gemm.rows, gemm.depth, gemm.alpha, gemm.left, column_of(gemm.right, 0),
                          {gemm.target, gemm.target_stride});
  } else if (gemm.rows == 1) {
    add_vector_product<T>(gemm.columns, gemm.depth, gemm.alpha, transposed(gemm.right), row_of(gemm.left, 0),
                          {gemm.target, 1});
  } else if (gemm.left.has_contiguous_rows) {
    gemm.right.has_contiguous_rows ? add_matrix_product<RowMajor, RowMajor>(gemm)
                                   : add_matrix_product<RowMajor, ColMajor>(gemm);
  } else {
    gemm.right.has_contiguous_rows ? add_matrix_product<ColMajor, RowMajor>(gemm)
                                   : add_matrix_product<ColMajor, ColMajor>(gemm);
  }
}

}  // namespace

const GemmFunctions gemm_functions{multiply<float>, multiply<double>};

}  // namespace belay::matrices::BELAY_ISA
