// Linear systems, least squares, eigenvectors and singular values.
#ifndef BELAY_SOLVERS_HPP
#define BELAY_SOLVERS_HPP

#include "belay/matmul.hpp"
#include "belay/matrix.hpp"
#include "belay/solvers.h"

namespace belay::inline v1 {

enum class Factorization : belay_factorization {
  kLu = BELAY_FACTORIZATION_LU,
  kCholesky = BELAY_FACTORIZATION_CHOLESKY,
};

struct Eigensystem {
  Matrix values;   // a row, ascending
  Matrix vectors;  // in columns
};

struct Svd {
  Matrix u;
  Matrix singular_values;  // a row, descending
  Matrix vt;
};

inline Matrix solve(const Stream& stream, MatrixView coefficients, MatrixView right_sides,
                    Factorization factorization = Factorization::kLu) {
  return detail::make<Matrix>(belay_solve, stream.raw(), coefficients.raw(), right_sides.raw(),
                              detail::raw(factorization));
}

inline Matrix solve(const Stream& stream, MatrixBatch coefficients, MatrixBatch right_sides,
                    Factorization factorization = Factorization::kLu) {
  return detail::make<Matrix>(belay_solve_batch, stream.raw(), coefficients.raw(), right_sides.raw(),
                              detail::raw(factorization));
}

inline Matrix least_squares(const Stream& stream, MatrixView coefficients, MatrixView right_sides) {
  return detail::make<Matrix>(belay_least_squares, stream.raw(), coefficients.raw(), right_sides.raw());
}

inline Eigensystem eigen_symmetric(const Stream& stream, MatrixView matrix) {
  const auto made = detail::get<belay_eigensystem>(belay_eigen_symmetric, stream.raw(), matrix.raw());
  return {Matrix(made.values), Matrix(made.vectors)};
}

inline Svd svd(const Stream& stream, MatrixView matrix) {
  const auto made = detail::get<belay_svd_factors>(belay_svd, stream.raw(), matrix.raw());
  return {Matrix(made.u), Matrix(made.singular_values), Matrix(made.vt)};
}

}  // namespace belay::inline v1

#endif
