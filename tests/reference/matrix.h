// Matrices on the host in double precision, with the textbook product.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <vector>

namespace belay::reference {

struct Rectangle {
  size_t first_row = 0;
  size_t rows = 0;
  size_t first_column = 0;
  size_t columns = 0;
};

class Matrix {
 public:
  Matrix() = default;
  Matrix(size_t rows, size_t columns, double value = 0);
  Matrix(size_t rows, size_t columns, std::vector<double> row_major);

  static Matrix from_rows(std::initializer_list<std::initializer_list<double>> rows);

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }

  // Row by row.
  const std::vector<double>& values() const { return values_; }

  double& operator()(size_t row, size_t column) { return values_[row * columns_ + column]; }
  double operator()(size_t row, size_t column) const { return values_[row * columns_ + column]; }

  Matrix transposed() const;
  Matrix sliced(const Rectangle& rectangle) const;

  // Overwrites the rectangle that has the given corner and the shape of `part`.
  void paste(size_t first_row, size_t first_column, const Matrix& part);

 private:
  size_t rows_ = 0;
  size_t columns_ = 0;
  std::vector<double> values_;
};

Matrix product_of(const Matrix& left, const Matrix& right);

// alpha a + beta b
Matrix weighted_sum(double alpha, const Matrix& a, double beta, const Matrix& b);

// The products of the top-left 1x1, 2x2, 3x3, ... corners of two square matrices. Each reuses the partial sums of the
// one before, so all of them together cost one triple loop.
class CornerProducts {
 public:
  CornerProducts(Matrix left, Matrix right);

  Matrix next();

 private:
  Matrix left_;
  Matrix right_;
  Matrix sums_;  // over the first size_ columns of left_ and rows of right_
  size_t size_ = 0;
};

}  // namespace belay::reference
