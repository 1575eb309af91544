#include "support/sparse.h"

#include <utility>

#include "support/arrays.h"
#include "support/errors.h"

namespace belay::test {

Triples rows_of_lengths(Random& random, const std::vector<size_t>& lengths, size_t columns) {
  Triples triples{lengths.size(), columns, {}};
  for (size_t row = 0; row < lengths.size(); ++row) {
    // Each entry has a range of the columns to itself.
    for (size_t entry = 0; entry < lengths[row]; ++entry) {
      const size_t column = random.between(entry * columns / lengths[row], (entry + 1) * columns / lengths[row] - 1);
      triples.all.push_back({row, column, static_cast<double>(random.between(0, 8)) - 4});
      std::swap(triples.all.back(), triples.all[random.between(0, triples.all.size() - 1)]);
    }
  }
  return triples;
}

belay_sparse_view upload(belay_stream stream, belay_type type, const Triples& triples) {
  const belay_view parts[] = {upload(stream, BELAY_I32, triples.row_indices()),
                              upload(stream, BELAY_I32, triples.column_indices()),
                              upload(stream, type, triples.values())};
  belay_sparse_matrix matrix{};
  check(belay_sparse_matrix_create(stream, triples.rows, triples.columns, parts[0], parts[1], parts[2], &matrix));
  for (const belay_view& part : parts) {
    destroy(part);
  }
  return {matrix, 0};
}

belay_view values_in(belay_sparse_view view) {
  belay_matrix values{};
  check(belay_sparse_matrix_values(view.matrix, &values));
  return belay_view_of(values);
}

Matrix download_values(belay_sparse_view view) {
  const belay_view values = values_in(view);
  Matrix downloaded = download(values);
  destroy(values);
  return downloaded;
}

}  // namespace belay::test
