#include "families/matrices/helpers.h"

#include <algorithm>
#include <atomic>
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

Matrix rounded(belay_type type, const Matrix& values) {
  return {values.rows(), values.columns(), HostArray(type, values.values()).values()};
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
