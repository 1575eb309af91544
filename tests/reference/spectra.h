// Matrices that are built from their decompositions, so that the right answers are known without solving anything.
#pragma once

#include <vector>

#include "reference/matrix.h"

namespace belay::reference {

// By Gram-Schmidt, done twice. The columns are independent.
Matrix orthonormalized(const Matrix& columns);

// left x diag(values) x right'
Matrix composed(const Matrix& left, const std::vector<double>& values, const Matrix& right);

// diag(of_rows) x matrix x diag(of_columns), where each is a matrix of one row.
Matrix scaled(const Matrix& of_rows, const Matrix& matrix, const Matrix& of_columns);

double largest_magnitude(const Matrix& matrix);

}  // namespace belay::reference
