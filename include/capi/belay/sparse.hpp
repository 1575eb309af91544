// Sparse matrices, and their products with dense ones.
#ifndef BELAY_SPARSE_HPP
#define BELAY_SPARSE_HPP

#include <cstdint>

#include "belay/indexing.hpp"
#include "belay/matmul.hpp"
#include "belay/sparse.h"

namespace belay::inline v1 {

// A sparse matrix, perhaps transposed. It owns nothing.
class [[nodiscard]] SparseView {
 public:
  explicit SparseView(const belay_sparse_view& view) : view_(view) {}

  uint64_t rows() const { return is_transposed() ? info().columns : info().rows; }
  uint64_t columns() const { return transpose().rows(); }
  uint64_t entry_count() const { return info().entries; }
  ElementType type() const { return static_cast<ElementType>(info().type); }

  // The entries keep their order.
  SparseView transpose() const {
    return SparseView(belay_sparse_view{view_.matrix, view_.flags ^ BELAY_SPARSE_TRANSPOSED});
  }

  // Writing to this column changes the sparse matrix.
  Matrix values() const { return detail::make<Matrix>(belay_sparse_matrix_values, view_.matrix); }

  const belay_sparse_view& raw() const { return view_; }

 private:
  bool is_transposed() const { return (view_.flags & BELAY_SPARSE_TRANSPOSED) != 0; }

  belay_sparse_matrix_info info() const {
    belay_sparse_matrix_info result = BELAY_SPARSE_MATRIX_INFO_INIT;
    check(belay_sparse_matrix_get_info(view_.matrix, &result));
    return result;
  }

  belay_sparse_view view_;
};

class SparseMatrix : public Owner<belay_sparse_matrix, belay_sparse_matrix_destroy> {
 public:
  using Owner::Owner;

  SparseMatrix share() const { return detail::make<SparseMatrix>(belay_sparse_matrix_share, raw()); }

  // The same pattern over other values, with no copy.
  SparseMatrix with_values(MatrixView other) const {
    return detail::make<SparseMatrix>(belay_sparse_matrix_with_values, raw(), other.raw());
  }

  SparseView view() const { return SparseView(belay_sparse_view{raw(), 0}); }
  operator SparseView() const { return view(); }  // NOLINT(google-explicit-constructor): as a Matrix gives its view

  uint64_t rows() const { return view().rows(); }
  uint64_t columns() const { return view().columns(); }
  uint64_t entry_count() const { return view().entry_count(); }
  ElementType type() const { return view().type(); }
  SparseView transpose() const { return view().transpose(); }
  Matrix values() const { return view().values(); }
};

// From triples in any order. Values at the same position are summed.
inline SparseMatrix sparse_matrix(const Stream& stream, uint64_t rows, uint64_t columns, const Indices& row_indices,
                                  const Indices& column_indices, MatrixView values) {
  return detail::make<SparseMatrix>(belay_sparse_matrix_create, stream.raw(), rows, columns, row_indices.raw(),
                                    column_indices.raw(), values.raw());
}

inline Matrix row_indices(const Stream& stream, SparseView source) {
  return detail::make<Matrix>(belay_sparse_matrix_row_indices, stream.raw(), source.raw());
}

inline Matrix column_indices(const Stream& stream, SparseView source) {
  return detail::make<Matrix>(belay_sparse_matrix_column_indices, stream.raw(), source.raw());
}

inline Matrix to_dense(const Stream& stream, SparseView source) {
  return detail::make<Matrix>(belay_sparse_matrix_to_dense, stream.raw(), source.raw());
}

inline Matrix matmul(const Stream& stream, SparseView left, MatrixView right) {
  return detail::make<Matrix>(belay_sparse_matmul, stream.raw(), left.raw(), right.raw());
}

inline Matrix matmul(const Stream& stream, MatrixView left, SparseView right) {
  return detail::make<Matrix>(belay_matmul_by_sparse, stream.raw(), left.raw(), right.raw());
}

// target = alpha (left x right) + beta target
inline void matmul_into(const Stream& stream, MatrixView target, SparseView left, MatrixView right, double alpha = 1,
                        double beta = 0) {
  const belay_matmul_options options = detail::matmul_options(alpha, beta, ProductPrecision::kFull);
  check(belay_sparse_matmul_into(stream.raw(), target.raw(), left.raw(), right.raw(), &options));
}

inline void matmul_into(const Stream& stream, MatrixView target, MatrixView left, SparseView right, double alpha = 1,
                        double beta = 0) {
  const belay_matmul_options options = detail::matmul_options(alpha, beta, ProductPrecision::kFull);
  check(belay_matmul_by_sparse_into(stream.raw(), target.raw(), left.raw(), right.raw(), &options));
}

// left x right at the pattern's entries, as a column in their order.
inline Matrix sampled_matmul(const Stream& stream, SparseView pattern, MatrixView left, MatrixView right) {
  return detail::make<Matrix>(belay_sampled_matmul, stream.raw(), pattern.raw(), left.raw(), right.raw());
}

}  // namespace belay::inline v1

#endif
