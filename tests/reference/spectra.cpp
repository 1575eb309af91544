#include "reference/spectra.h"

#include <algorithm>
#include <cmath>

namespace belay::reference {

Matrix orthonormalized(const Matrix& columns) {
  Matrix rows = columns.transposed();
  const auto dot = [&](size_t one, size_t other) {
    double sum = 0;
    for (size_t index = 0; index < rows.columns(); ++index) {
      sum += rows(one, index) * rows(other, index);
    }
    return sum;
  };
  for (size_t row = 0; row < rows.rows(); ++row) {
    for (size_t turn = 0; turn < 2 * row; ++turn) {
      const double overlap = dot(row, turn % row);
      for (size_t index = 0; index < rows.columns(); ++index) {
        rows(row, index) -= overlap * rows(turn % row, index);
      }
    }
    const double length = std::sqrt(dot(row, row));
    for (size_t index = 0; index < rows.columns(); ++index) {
      rows(row, index) /= length;
    }
  }
  return rows.transposed();
}

Matrix composed(const Matrix& left, const std::vector<double>& values, const Matrix& right) {
  return product_of(scaled(Matrix(1, left.rows(), 1), left, Matrix(1, values.size(), values)), right.transposed());
}

Matrix scaled(const Matrix& of_rows, const Matrix& matrix, const Matrix& of_columns) {
  Matrix result = matrix;
  for (size_t row = 0; row < matrix.rows(); ++row) {
    for (size_t column = 0; column < matrix.columns(); ++column) {
      result(row, column) = of_rows(0, row) * matrix(row, column) * of_columns(0, column);
    }
  }
  return result;
}

double largest_magnitude(const Matrix& matrix) {
  double largest = 0;
  for (const double value : matrix.values()) {
    largest = std::max(largest, std::abs(value));
  }
  return largest;
}

}  // namespace belay::reference
