#include "families/matrices/helpers.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <thread>
#include <vector>

#include "support/concurrency.h"

namespace belay::test {

std::string describe(belay_type type, const Shape& shape) {
  return std::string(name_of(type)) + " " + std::to_string(shape.rows) + "x" + std::to_string(shape.columns);
}

ErrorMatcher FailsNaming(belay_error_code code, std::initializer_list<const char*> parts) {
  std::vector<testing::Matcher<const std::string&>> matchers;
  for (const char* part : parts) {
    matchers.emplace_back(testing::HasSubstr(part));
  }
  return FailsWith(code, testing::AllOfArray(matchers));
}

Matrix matrix_of(const Shape& shape, const std::function<double(size_t row, size_t column)>& element) {
  Matrix result(shape.rows, shape.columns);
  for (size_t i = 0; i < shape.rows; ++i) {
    for (size_t j = 0; j < shape.columns; ++j) {
      result(i, j) = element(i, j);
    }
  }
  return result;
}

Matrix lines_of(const Matrix& source, belay_per per) {
  if (per == BELAY_PER_MATRIX) {
    return {1, source.values().size(), source.values()};
  }
  return per == BELAY_PER_ROW ? source : source.transposed();
}

Matrix from_lines(const Matrix& lines, const Matrix& source, belay_per per) {
  const bool is_row = source.rows() == 1 && source.columns() != 1;
  return per == BELAY_PER_ROW || (per == BELAY_PER_MATRIX && is_row) ? lines : lines.transposed();
}

Matrix rounded(belay_type type, const Matrix& values) {
  return {values.rows(), values.columns(), HostArray(type, values.values()).values()};
}

Matrix magnitudes_of(const Matrix& values) {
  return matrix_of({values.rows(), values.columns()}, [&](size_t i, size_t j) { return std::fabs(values(i, j)); });
}

std::string little_endian(uint64_t value, size_t bytes) {
  std::string text;
  for (size_t byte = 0; byte < bytes; ++byte) {
    text += static_cast<char>(value >> (8 * byte));
  }
  return text;
}

void in_parallel(size_t count, const std::function<void(size_t)>& body) {
  constexpr size_t kMostThreads = 16;
  std::atomic<size_t> next = 0;
  run_on_threads(std::clamp<size_t>(std::thread::hardware_concurrency(), 1, kMostThreads), [&](size_t) {
    for (size_t index = next++; index < count; index = next++) {
      body(index);
    }
  });
}

void in_parallel_for_floats(size_t count, const std::function<void(size_t, belay_type)>& body) {
  in_parallel(2 * count, [&](size_t index) {
    const belay_type type = kFloatTypes[index % 2];
    SCOPED_TRACE(name_of(type));
    body(index / 2, type);
  });
}

}  // namespace belay::test
