#pragma once

#include "families/sparse/matrix.h"

namespace belay::sparse {

struct Triples {
  View row_indices;
  View column_indices;
  View values;
};

// This submits work of its own, and waits for it. Only the first submission reads the triples, so it is still one step
// in the order of calls.
Matrix assemble(Stream& stream, uint64_t rows, uint64_t columns, const Triples& triples);

}  // namespace belay::sparse
