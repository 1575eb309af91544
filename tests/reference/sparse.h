// Sparse matrices on the host, as lists of triples.
#pragma once

#include <cstddef>
#include <vector>

#include "reference/matrix.h"

namespace belay::reference {

struct Triple {
  size_t row;
  size_t column;
  double value;
};

struct Triples {
  size_t rows;
  size_t columns;
  std::vector<Triple> all;

  // In order of row and then column, with those of one position summed.
  Triples merged() const;

  // The triples keep their order.
  Triples transposed() const;

  // Each is a column, with an element for each triple.
  Matrix row_indices() const;
  Matrix column_indices() const;
  Matrix values() const;

  Matrix dense() const;
};

// Positions without a triple take no part.
Matrix product_of(const Triples& left, const Matrix& right);

// The elements of left x right at the triples' positions, as a column.
Matrix sampled_product_of(const Triples& pattern, const Matrix& left, const Matrix& right);

}  // namespace belay::reference
