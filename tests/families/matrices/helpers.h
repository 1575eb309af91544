// What the matrix suites share.
#pragma once

#include <belay.h>
#include <gmock/gmock.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>

#include "support/device_test.h"
#include "support/placed_matrix.h"

namespace belay::test {

inline constexpr uint64_t kMiB = uint64_t{1} << 20;

struct Shape {
  size_t rows;
  size_t columns;
};

// Such as "f32 3x4".
std::string describe(belay_type type, const Shape& shape);

// The matrix that a function makes: made_by(belay_matrix_clone, stream, view).
template <class Function, class... Arguments>
belay_view made_by(Function function, const Arguments&... arguments) {
  belay_matrix matrix{};
  check(function(arguments..., &matrix));
  return belay_view_of(matrix);
}

// The error of a function that makes a matrix, which on failure must leave its result alone.
template <class Function, class... Arguments>
belay_error* error_of(Function function, const Arguments&... arguments) {
  constexpr uint64_t kUntouched = 0x5A5A5A5A;
  belay_matrix matrix{kUntouched};
  belay_error* error = function(arguments..., &matrix);
  EXPECT_TRUE(error == nullptr || matrix.id == kUntouched) << "a failed call wrote its result";
  return error;
}

// The message must hold every part. NOLINTNEXTLINE(readability-identifier-naming): named as matchers are.
ErrorMatcher FailsNaming(belay_error_code code, std::initializer_list<const char*> parts);

Matrix matrix_of(const Shape& shape, const std::function<double(size_t row, size_t column)>& element);

// The element that broadcasting puts at a position.
inline double repeated(const Matrix& matrix, size_t row, size_t column) {
  return matrix(matrix.rows() == 1 ? 0 : row, matrix.columns() == 1 ? 0 : column);
}

inline constexpr belay_per kEveryPer[] = {BELAY_PER_MATRIX, BELAY_PER_ROW, BELAY_PER_COLUMN};

// lines_of gives one row for each line that `per` selects: the whole matrix, each row or each column. from_lines
// orients such rows as the result for `source` is.
Matrix lines_of(const Matrix& source, belay_per per);
Matrix from_lines(const Matrix& lines, const Matrix& source, belay_per per);

// The nearest number of a floating-point type.
inline double rounded(belay_type type, double value) { return type == BELAY_F32 ? static_cast<float>(value) : value; }
Matrix rounded(belay_type type, const Matrix& values);

Matrix magnitudes_of(const Matrix& values);

// The low `bytes` bytes of a value, as a file holds them.
std::string little_endian(uint64_t value, size_t bytes);

// Calls body(0) to body(count - 1) on as many threads as the host has. A GPU compiles code for each new expression and
// reduction, which takes far longer than running it, so tests that need many kernels get them side by side.
void in_parallel(size_t count, const std::function<void(size_t)>& body);

// The same, for each index with f32 and with f64.
void in_parallel_for_floats(size_t count, const std::function<void(size_t, belay_type)>& body);

}  // namespace belay::test
