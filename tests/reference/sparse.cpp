#include "reference/sparse.h"

#include <map>
#include <utility>

namespace belay::reference {
namespace {

template <class Member>
Matrix column_of(const std::vector<Triple>& triples, Member Triple::* member) {
  Matrix column(triples.size(), 1);
  for (size_t index = 0; index < triples.size(); ++index) {
    column(index, 0) = static_cast<double>(triples[index].*member);
  }
  return column;
}

}  // namespace

Triples Triples::merged() const {
  std::map<std::pair<size_t, size_t>, double> sums;
  for (const Triple& triple : all) {
    sums[{triple.row, triple.column}] += triple.value;
  }
  Triples result{rows, columns, {}};
  for (const auto& [position, sum] : sums) {
    result.all.push_back({position.first, position.second, sum});
  }
  return result;
}

Triples Triples::transposed() const {
  Triples result{columns, rows, all};
  for (Triple& triple : result.all) {
    std::swap(triple.row, triple.column);
  }
  return result;
}

Matrix Triples::row_indices() const { return column_of(all, &Triple::row); }
Matrix Triples::column_indices() const { return column_of(all, &Triple::column); }
Matrix Triples::values() const { return column_of(all, &Triple::value); }

Matrix Triples::dense() const {
  Matrix result(rows, columns);
  for (const Triple& triple : all) {
    result(triple.row, triple.column) += triple.value;
  }
  return result;
}

Matrix product_of(const Triples& left, const Matrix& right) {
  Matrix product(left.rows, right.columns());
  for (const Triple& triple : left.all) {
    for (size_t column = 0; column < right.columns(); ++column) {
      product(triple.row, column) += triple.value * right(triple.column, column);
    }
  }
  return product;
}

Matrix sampled_product_of(const Triples& pattern, const Matrix& left, const Matrix& right) {
  Matrix dots(pattern.all.size(), 1);
  for (size_t index = 0; index < pattern.all.size(); ++index) {
    for (size_t inner = 0; inner < left.columns(); ++inner) {
      dots(index, 0) += left(pattern.all[index].row, inner) * right(inner, pattern.all[index].column);
    }
  }
  return dots;
}

}  // namespace belay::reference
