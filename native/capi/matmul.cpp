#include "matrix/matmul.h"

#include "capi/handles.h"

using namespace belay;
using namespace belay::capi;

belay_error* belay_matmul(belay_stream stream, belay_view left, belay_view right, belay_matrix* product) {
  return guarded("matmul", [&] {
    belay_matrix& result = required(product, "product");
    const OnStream on(stream);
    const View a = on.view(left, "the left matrix");
    const View b = on.view(right, "the right matrix");
    result = on.publish_matrix(matrix::matmul(on.stream(), a, b));
  });
}

belay_error* belay_matmul_into(belay_stream stream, belay_view target, belay_view left, belay_view right,
                               const belay_matmul_options* options) {
  return guarded("matmul_into", [&] {
    const auto given = read_optional<belay_matmul_options>(options, BELAY_MATMUL_OPTIONS_INIT, "options");
    const OnStream on(stream);
    const View c = on.view(target, "the target matrix");
    const View a = on.view(left, "the left matrix");
    const View b = on.view(right, "the right matrix");
    matrix::matmul_into(on.stream(), c, a, b, given.alpha, given.beta);
  });
}
