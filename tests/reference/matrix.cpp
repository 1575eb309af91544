#include "reference/matrix.h"

#include <stdexcept>
#include <utility>

namespace belay::reference {
namespace {

void require(bool condition, const char* what) {
  if (!condition) {
    throw std::logic_error(what);
  }
}

// sums += column k of left x row k of right
void add_term(const Matrix& left, const Matrix& right, size_t k, Matrix& sums) {
  for (size_t i = 0; i < sums.rows(); ++i) {
    const double factor = left(i, k);
    for (size_t j = 0; j < sums.columns(); ++j) {
      sums(i, j) += factor * right(k, j);
    }
  }
}

}  // namespace

Matrix::Matrix(size_t rows, size_t columns, double value)
    : rows_(rows), columns_(columns), values_(rows * columns, value) {}

Matrix::Matrix(size_t rows, size_t columns, std::vector<double> row_major)
    : rows_(rows), columns_(columns), values_(std::move(row_major)) {
  require(values_.size() == rows * columns, "the values do not fill the reference matrix");
}

Matrix Matrix::from_rows(std::initializer_list<std::initializer_list<double>> rows) {
  std::vector<double> values;
  for (const auto& row : rows) {
    require(row.size() == rows.begin()->size(), "the reference matrix is ragged");
    values.insert(values.end(), row);
  }
  return {rows.size(), rows.size() == 0 ? 0 : rows.begin()->size(), std::move(values)};
}

Matrix Matrix::transposed() const {
  Matrix result(columns_, rows_);
  for (size_t i = 0; i < rows_; ++i) {
    for (size_t j = 0; j < columns_; ++j) {
      result(j, i) = (*this)(i, j);
    }
  }
  return result;
}

Matrix Matrix::sliced(const Rectangle& rectangle) const {
  require(rectangle.first_row + rectangle.rows <= rows_ && rectangle.first_column + rectangle.columns <= columns_,
          "the slice lies outside the reference matrix");
  Matrix result(rectangle.rows, rectangle.columns);
  for (size_t i = 0; i < rectangle.rows; ++i) {
    for (size_t j = 0; j < rectangle.columns; ++j) {
      result(i, j) = (*this)(rectangle.first_row + i, rectangle.first_column + j);
    }
  }
  return result;
}

void Matrix::paste(size_t first_row, size_t first_column, const Matrix& part) {
  require(first_row + part.rows() <= rows_ && first_column + part.columns() <= columns_,
          "the part lies outside the reference matrix");
  for (size_t i = 0; i < part.rows(); ++i) {
    for (size_t j = 0; j < part.columns(); ++j) {
      (*this)(first_row + i, first_column + j) = part(i, j);
    }
  }
}

Matrix product_of(const Matrix& left, const Matrix& right) {
  require(left.columns() == right.rows(), "the reference product's shapes do not fit");
  Matrix result(left.rows(), right.columns());
  for (size_t i = 0; i < left.rows(); ++i) {
    for (size_t k = 0; k < left.columns(); ++k) {
      for (size_t j = 0; j < right.columns(); ++j) {
        result(i, j) += left(i, k) * right(k, j);
      }
    }
  }
  return result;
}

Matrix weighted_sum(double alpha, const Matrix& a, double beta, const Matrix& b) {
  require(a.rows() == b.rows() && a.columns() == b.columns(), "the reference sum's shapes do not fit");
  Matrix result(a.rows(), a.columns());
  for (size_t i = 0; i < a.rows(); ++i) {
    for (size_t j = 0; j < a.columns(); ++j) {
      result(i, j) = alpha * a(i, j) + beta * b(i, j);
    }
  }
  return result;
}

CornerProducts::CornerProducts(Matrix left, Matrix right)
    : left_(std::move(left)), right_(std::move(right)), sums_(left_.rows(), right_.columns()) {}

Matrix CornerProducts::next() {
  require(size_ < left_.columns() && size_ < right_.rows(), "there is no larger corner");
  add_term(left_, right_, size_++, sums_);
  return sums_.sliced({0, size_, 0, size_});
}

}  // namespace belay::reference
