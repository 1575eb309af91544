// Matrices: typed, two-dimensional arrays on the device that know their own shape.
#ifndef BELAY_MATRIX_HPP
#define BELAY_MATRIX_HPP

#include <cstdint>
#include <string>
#include <vector>

#include "belay/fill.h"
#include "belay/matrix.h"
#include "belay/owner.hpp"
#include "belay/stream.hpp"
#include "belay/transfer.hpp"

namespace belay::inline v1 {

// A matrix, or a rectangle of one, perhaps transposed. It owns nothing; using it after the matrix has closed throws
// kHandle.
class [[nodiscard]] MatrixView {
 public:
  explicit MatrixView(const belay_view& view) : view_(view) {}

  uint64_t rows() const { return info().rows; }
  uint64_t columns() const { return info().columns; }
  uint64_t size() const { return rows() * columns(); }
  ElementType type() const { return static_cast<ElementType>(info().type); }

  MatrixView transpose() const { return MatrixView(belay_view_transpose(view_)); }
  MatrixView slice_rows(uint64_t first, uint64_t count) const {
    return MatrixView(detail::get<belay_view>(belay_view_slice_rows, view_, first, count));
  }
  MatrixView slice_columns(uint64_t first, uint64_t count) const {
    return MatrixView(detail::get<belay_view>(belay_view_slice_columns, view_, first, count));
  }

  void read(Sink target) const { check(belay_matrix_read(view_, target.raw())); }

  // Row by row.
  template <Element T>
  std::vector<T> to_vector() const {
    std::vector<T> values(size());
    read(values);
    return values;
  }

  double get(uint64_t row, uint64_t column) const { return detail::get<double>(belay_matrix_get, view_, row, column); }

  // The only element, such as a reduction's.
  double to_double() const {
    if (size() != 1) {
      throw Error(ErrorCode::kShape,
                  "to_double: the matrix is " + std::to_string(rows()) + "x" + std::to_string(columns()) + ", not 1x1");
    }
    return get(0, 0);
  }

  const belay_view& raw() const { return view_; }

 private:
  belay_view_info info() const {
    belay_view_info result = BELAY_VIEW_INFO_INIT;
    check(belay_view_get_info(view_, &result));
    return result;
  }

  belay_view view_;
};

class Matrix : public Owner<belay_matrix, belay_matrix_destroy> {
 public:
  using Owner::Owner;

  Matrix share() const { return detail::make<Matrix>(belay_matrix_share, raw()); }

  MatrixView view() const { return MatrixView(belay_view_of(raw())); }
  operator MatrixView() const { return view(); }  // NOLINT(google-explicit-constructor): as a string gives its view

  uint64_t rows() const { return view().rows(); }
  uint64_t columns() const { return view().columns(); }
  uint64_t size() const { return view().size(); }
  ElementType type() const { return view().type(); }
  MatrixView transpose() const { return view().transpose(); }
  MatrixView slice_rows(uint64_t first, uint64_t count) const { return view().slice_rows(first, count); }
  MatrixView slice_columns(uint64_t first, uint64_t count) const { return view().slice_columns(first, count); }
  void read(Sink target) const { view().read(target); }
  template <Element T>
  std::vector<T> to_vector() const {
    return view().to_vector<T>();
  }
  double get(uint64_t row, uint64_t column) const { return view().get(row, column); }
  double to_double() const { return view().to_double(); }
};

inline void write(const Stream& stream, MatrixView target, Source values) {
  check(belay_matrix_write(stream.raw(), target.raw(), values.raw()));
}

inline Matrix zeros(const Stream& stream, ElementType type, uint64_t rows, uint64_t columns) {
  return detail::make<Matrix>(belay_matrix_create, stream.raw(), detail::raw(type), rows, columns);
}

// `type` is the type of the values; for f32 values it may also be f16 or bf16.
inline Matrix matrix(const Stream& stream, ElementType type, uint64_t rows, uint64_t columns, Source values) {
  Matrix result = zeros(stream, type, rows, columns);
  write(stream, result, values);
  return result;
}

inline Matrix matrix(const Stream& stream, uint64_t rows, uint64_t columns, Source values) {
  return matrix(stream, values.type(), rows, columns, values);
}

inline Matrix column(const Stream& stream, Source values) { return matrix(stream, values.size(), 1, values); }

}  // namespace belay::inline v1

#endif
