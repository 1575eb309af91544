// Random inputs, and the check of a result.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace baselines {

using Random = std::mt19937_64;

// NOLINTNEXTLINE(bugprone-random-generator-seed): every run should time the same data.
inline Random seeded_random() { return Random(1); }

// Uniform in [-1, 1), as on the Java side. The data matters: a GPU draws less power, and so runs faster, on zeros.
template <class T>
std::vector<T> uniform(Random& random, std::size_t count) {
  std::vector<T> values(count);
  std::ranges::generate(values, [&] { return static_cast<T>(static_cast<double>(random() >> 11U) * 0x1p-52 - 1); });
  return values;
}

inline void require(bool right, const char* otherwise) {
  if (!right) {
    throw std::runtime_error(std::string("wrong result: ") + otherwise);
  }
}

// A NaN is never close.
template <class T>
void require_close(const char* what, const std::vector<T>& actual, const std::vector<double>& expected,
                   double tolerance) {
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (!(std::abs(static_cast<double>(actual.at(i)) - expected[i]) <= tolerance)) {
      std::ostringstream message;
      message << what << '[' << i << "] is " << actual[i] << ", not within " << tolerance << " of " << expected[i];
      require(false, message.str().c_str());
    }
  }
}

// A column-major matrix times a vector, in double: the reference for every product here.
template <class T, class U>
std::vector<double> times(const std::vector<T>& matrix, const std::vector<U>& vector) {
  std::vector<double> product(matrix.size() / vector.size());
  for (std::size_t column = 0; column < vector.size(); ++column) {
    for (std::size_t row = 0; row < product.size(); ++row) {
      product[row] += static_cast<double>(matrix[column * product.size() + row]) * static_cast<double>(vector[column]);
    }
  }
  return product;
}

}  // namespace baselines
