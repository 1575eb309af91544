// New matrices and buffers from the elements of others.
#ifndef BELAY_REARRANGE_HPP
#define BELAY_REARRANGE_HPP

#include <cstdint>

#include "belay/buffer.hpp"
#include "belay/matrix.hpp"
#include "belay/rearrange.h"

namespace belay::inline v1 {

// The source may belong to another context.
inline Matrix copy_of(const Stream& stream, MatrixView source) {
  return detail::make<Matrix>(belay_matrix_clone, stream.raw(), source.raw());
}

inline Buffer copy_of(const Stream& stream, BufferView source) {
  return detail::make<Buffer>(belay_buffer_clone, stream.raw(), source.raw());
}

// These three give a new handle to the same elements.
inline Matrix reshape(MatrixView source, uint64_t rows, uint64_t columns) {
  return detail::make<Matrix>(belay_matrix_reshape, source.raw(), rows, columns);
}

inline Matrix reshape(BufferView source, uint64_t rows, uint64_t columns) {
  return detail::make<Matrix>(belay_buffer_reshape, source.raw(), rows, columns);
}

inline Buffer flatten(MatrixView source) { return detail::make<Buffer>(belay_matrix_flatten, source.raw()); }

inline Matrix gather_rows(const Stream& stream, MatrixView source, BufferView indices) {
  return detail::make<Matrix>(belay_matrix_gather_rows, stream.raw(), source.raw(), indices.raw());
}

inline Matrix insert_rows(const Stream& stream, MatrixView source, uint64_t index, MatrixView inserted) {
  return detail::make<Matrix>(belay_matrix_insert_rows, stream.raw(), source.raw(), index, inserted.raw());
}

inline Matrix insert_columns(const Stream& stream, MatrixView source, uint64_t index, MatrixView inserted) {
  return detail::make<Matrix>(belay_matrix_insert_columns, stream.raw(), source.raw(), index, inserted.raw());
}

inline Matrix remove_rows(const Stream& stream, MatrixView source, uint64_t first, uint64_t count) {
  return detail::make<Matrix>(belay_matrix_remove_rows, stream.raw(), source.raw(), first, count);
}

inline Matrix remove_columns(const Stream& stream, MatrixView source, uint64_t first, uint64_t count) {
  return detail::make<Matrix>(belay_matrix_remove_columns, stream.raw(), source.raw(), first, count);
}

}  // namespace belay::inline v1

#endif
