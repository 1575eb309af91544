// Makes reference sparse matrices, and moves them to the device. A helper throws if its call fails.
#pragma once

#include <belay.h>

#include <cstddef>
#include <vector>

#include "reference/sparse.h"
#include "support/random.h"

namespace belay::test {

using reference::Triples;

// Shuffled, with no two in one position. Their values are integers from -4 to 4.
Triples rows_of_lengths(Random& random, const std::vector<size_t>& lengths, size_t columns);

belay_sparse_view upload(belay_stream stream, belay_type type, const Triples& triples);

inline belay_sparse_view transposed(belay_sparse_view view) {
  return {view.matrix, view.flags ^ BELAY_SPARSE_TRANSPOSED};
}

belay_view values_in(belay_sparse_view view);
Matrix download_values(belay_sparse_view view);

}  // namespace belay::test
