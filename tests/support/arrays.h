// Moves reference matrices to and from the device, and compares them:
//
//   const belay_view a = upload(stream, BELAY_F32, expected);
//   EXPECT_THAT(download(transposed(a)), Equals(expected.transposed()));
//
// On the host a buffer is a matrix of one row. A helper throws if its call fails.
#pragma once

#include <belay.h>
#include <gmock/gmock.h>

#include <cstdint>
#include <initializer_list>
#include <iosfwd>

#include "reference/matrix.h"
#include "support/host_array.h"

namespace belay::reference {
void PrintTo(const Matrix& matrix, std::ostream* out);
}

namespace belay::test {

using reference::Matrix;
using reference::Rectangle;

inline Matrix row_of(std::initializer_list<double> values) { return Matrix::from_rows({values}); }

belay_span new_buffer(belay_stream stream, belay_type type, uint64_t count);
belay_span upload_buffer(belay_stream stream, belay_type type, const Matrix& row);
belay_span sliced(belay_span span, uint64_t first, uint64_t count);
belay_span_info info_of(belay_span span);
void write(belay_stream stream, belay_span target, const Matrix& row);
Matrix download(belay_span span);
void destroy(belay_span span);

belay_view new_matrix(belay_stream stream, belay_type type, uint64_t rows, uint64_t columns);
belay_view upload(belay_stream stream, belay_type type, const Matrix& values);
belay_view sliced(belay_view view, const Rectangle& rectangle);
inline belay_view transposed(belay_view view) { return belay_view_transpose(view); }
belay_view_info info_of(belay_view view);
void write(belay_stream stream, belay_view target, const Matrix& values);
Matrix download(belay_view view);
void destroy(belay_view view);

belay_view multiply(belay_stream stream, belay_view left, belay_view right);

// Frees memory of this size whose every element, of any type, is a NaN or has all bits set. The pool will likely hand
// it to the next object of the same size.
void leave_nans_in_the_pool(belay_stream stream, uint64_t bytes);

// In both, NaN matches NaN, and a mismatch names the first element that differs.
testing::Matcher<const Matrix&> Equals(Matrix expected);
testing::Matcher<const Matrix&> IsNear(Matrix expected, double tolerance);

}  // namespace belay::test
