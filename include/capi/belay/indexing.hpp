// Gathering and scattering by index, selecting by mask, and concatenating matrices.
#ifndef BELAY_INDEXING_HPP
#define BELAY_INDEXING_HPP

#include "belay/expression.hpp"
#include "belay/indexing.h"
#include "belay/rearrange.hpp"
#include "belay/reduction.hpp"

namespace belay::inline v1 {

// For parameters: a matrix of integers, or a buffer of them, which counts as a column.
class Indices {
 public:
  // NOLINTBEGIN(google-explicit-constructor): callers need not name this type
  Indices(MatrixView view) : view_(view) {}
  Indices(const Matrix& matrix) : view_(matrix) {}
  Indices(BufferView buffer) : column_(reshape(buffer, buffer.size(), 1)), view_(column_) {}
  Indices(const Buffer& buffer) : Indices(buffer.view()) {}
  // NOLINTEND(google-explicit-constructor)

  const belay_view& raw() const { return view_.raw(); }

 private:
  Matrix column_;
  MatrixView view_;
};

inline Matrix indices_where(const Stream& stream, const Expr& mask) {
  return detail::make<Matrix>(belay_indices_where, stream.raw(), detail::ExprAccess::arrays(mask).raw());
}

inline Matrix rows_where(const Stream& stream, MatrixView source, const Expr& mask) {
  return detail::make<Matrix>(belay_rows_where, stream.raw(), source.raw(), detail::ExprAccess::arrays(mask).raw());
}

inline Matrix gather(const Stream& stream, MatrixView source, const Indices& indices, Per per = Per::kMatrix) {
  return detail::make<Matrix>(belay_gather, stream.raw(), source.raw(), indices.raw(), detail::raw(per));
}

// belay/rearrange.hpp has the form that takes a buffer.
inline Matrix gather_rows(const Stream& stream, MatrixView source, MatrixView indices) {
  return detail::make<Matrix>(belay_gather_rows, stream.raw(), source.raw(), indices.raw());
}

inline Matrix gather_columns(const Stream& stream, MatrixView source, const Indices& indices) {
  return detail::make<Matrix>(belay_gather_columns, stream.raw(), source.raw(), indices.raw());
}

inline void scatter(const Stream& stream, MatrixView target, const Indices& indices, MatrixView values,
                    Per per = Per::kMatrix) {
  check(belay_scatter(stream.raw(), target.raw(), indices.raw(), values.raw(), detail::raw(per)));
}

inline void scatter_add(const Stream& stream, MatrixView target, const Indices& indices, MatrixView values,
                        Per per = Per::kMatrix) {
  check(belay_scatter_add(stream.raw(), target.raw(), indices.raw(), values.raw(), detail::raw(per)));
}

inline void scatter_rows(const Stream& stream, MatrixView target, const Indices& indices, MatrixView values) {
  check(belay_scatter_rows(stream.raw(), target.raw(), indices.raw(), values.raw()));
}

inline void scatter_add_rows(const Stream& stream, MatrixView target, const Indices& indices, MatrixView values) {
  check(belay_scatter_add_rows(stream.raw(), target.raw(), indices.raw(), values.raw()));
}

inline Matrix concatenate_rows(const Stream& stream, List<MatrixView> parts) {
  return detail::make<Matrix>(belay_concatenate_rows, stream.raw(), detail::each_raw(parts).data(), parts.size());
}

inline Matrix concatenate_columns(const Stream& stream, List<MatrixView> parts) {
  return detail::make<Matrix>(belay_concatenate_columns, stream.raw(), detail::each_raw(parts).data(), parts.size());
}

}  // namespace belay::inline v1

#endif
