// Comparing each row of one matrix with each row of another.
#ifndef BELAY_VECTORS_HPP
#define BELAY_VECTORS_HPP

#include <cstdint>

#include "belay/matrix.hpp"
#include "belay/vectors.h"

namespace belay::inline v1 {

enum class VectorMetric : belay_vector_metric {
  kDot = BELAY_VECTOR_DOT,
  kCosine = BELAY_VECTOR_COSINE,
  kEuclidean = BELAY_VECTOR_EUCLIDEAN,
};

struct Neighbors {
  Matrix indices;  // i64
  Matrix scores;
};

inline Matrix compare_rows(const Stream& stream, MatrixView left, MatrixView right, VectorMetric metric) {
  return detail::make<Matrix>(belay_compare_rows, stream.raw(), left.raw(), right.raw(), detail::raw(metric));
}

inline Neighbors nearest_rows(const Stream& stream, MatrixView left, MatrixView right, VectorMetric metric,
                              uint64_t k) {
  const auto found =
      detail::get<belay_neighbors>(belay_nearest_rows, stream.raw(), left.raw(), right.raw(), detail::raw(metric), k);
  return {Matrix(found.indices), Matrix(found.scores)};
}

}  // namespace belay::inline v1

#endif
