#include "families/matrices/matmul.h"

#include "capi/batch.h"
#include "capi/handles.h"
#include "capi/operation.h"

using namespace belay;
using namespace belay::capi;

belay_error* belay_matmul(belay_stream stream, belay_view left, belay_view right, belay_matrix* product) {
  return making("matmul", stream, product, "product", [&](Operation& on) {
    const View a = on.view(left, "the left matrix");
    const View b = on.view(right, "the right matrix");
    return matrices::matmul(on.work(), a, b);
  });
}

belay_error* belay_matmul_into(belay_stream stream, belay_view target, belay_view left, belay_view right,
                               const belay_matmul_options* options) {
  return submitting("matmul_into", stream, [&](Operation& on) {
    const auto given = read_optional<belay_matmul_options>(options, BELAY_MATMUL_OPTIONS_INIT, "options");
    const View c = on.view(target, "the target matrix");
    const View a = on.view(left, "the left matrix");
    const View b = on.view(right, "the right matrix");
    matrices::matmul_into(on.work(), c, a, b, {given.alpha, given.beta, given.precision});
  });
}

belay_error* belay_matmul_batch(belay_stream stream, belay_batch left, belay_batch right, belay_matrix* products) {
  return making("matmul_batch", stream, products, "products", [&](Operation& on) {
    const matrices::Batch a = resolve_batch(on, left, "the left matrix");
    const matrices::Batch b = resolve_batch(on, right, "the right matrix");
    return matrices::matmul(on.work(), a, b);
  });
}

belay_error* belay_matmul_batch_into(belay_stream stream, belay_batch target, belay_batch left, belay_batch right,
                                     const belay_matmul_options* options) {
  return submitting("matmul_batch_into", stream, [&](Operation& on) {
    const auto given = read_optional<belay_matmul_options>(options, BELAY_MATMUL_OPTIONS_INIT, "options");
    const matrices::Batch c = resolve_batch(on, target, "the target matrix");
    const matrices::Batch a = resolve_batch(on, left, "the left matrix");
    const matrices::Batch b = resolve_batch(on, right, "the right matrix");
    matrices::matmul_into(on.work(), c, a, b, {given.alpha, given.beta, given.precision});
  });
}
