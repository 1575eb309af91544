// Each row of one matrix against each row of another. See belay/vectors.h.
#pragma once

#include "belay/vectors.h"
#include "core/view.h"

namespace belay::vectors {

View compare_rows(Work& work, const View& left, const View& right, belay_vector_metric metric);

struct Neighbors {
  View indices;
  View scores;
};

Neighbors nearest_rows(Work& work, const View& left, const View& right, belay_vector_metric metric, uint64_t k);

}  // namespace belay::vectors
