#include "capi/handles.h"
#include "capi/operation.h"
#include "families/vectors/compare.h"

using namespace belay;
using namespace belay::capi;

belay_error* belay_compare_rows(belay_stream stream, belay_view left, belay_view right, belay_vector_metric metric,
                                belay_matrix* scores) {
  return making("compare_rows", stream, scores, "scores", [&](Operation& on) {
    const View a = on.view(left, "the left matrix");
    return vectors::compare_rows(on.work(), a, on.view(right, "the right matrix"), metric);
  });
}

belay_error* belay_nearest_rows(belay_stream stream, belay_view left, belay_view right, belay_vector_metric metric,
                                uint64_t k, belay_neighbors* neighbors) {
  return guarded("nearest_rows", [&] {
    belay_neighbors& result = required(neighbors, "neighbors");
    Operation on(stream);
    const View a = on.view(left, "the left matrix");
    const vectors::Neighbors best = vectors::nearest_rows(on.work(), a, on.view(right, "the right matrix"), metric, k);
    on.submit();
    const belay_matrix indices = on.publish_matrix(best.indices);
    try {
      result = {indices, on.publish_matrix(best.scores)};
    } catch (...) {
      belay_error_destroy(belay_matrix_destroy(indices));
      throw;
    }
  });
}
