#include "capi/handles.h"
#include "capi/operation.h"
#include "families/networks/perceptron.h"

using namespace belay;
using namespace belay::capi;

namespace {

networks::Perceptron read_mlp(const belay_mlp* mlp) {
  const auto given = read_required<belay_mlp>(mlp, BELAY_MLP_INIT, "mlp");
  return {given.inputs, required(given.layers, given.layer_count, "mlp->layers"), given.precision};
}

}  // namespace

belay_error* belay_mlp_get_weight_count(const belay_mlp* mlp, uint64_t* count) {
  return guarded("mlp_get_weight_count", [&] { required(count, "count") = read_mlp(mlp).weight_count(); });
}

belay_error* belay_mlp_errors(belay_stream stream, const belay_mlp* mlp, belay_view weights, belay_view inputs,
                              belay_view targets, belay_loss loss, belay_matrix* errors) {
  return making("mlp_errors", stream, errors, "errors", [&](Operation& on) {
    const View vectors = on.view(weights, "the weight matrix");
    const View rows = on.view(inputs, "the input matrix");
    const View wanted = on.view(targets, "the target matrix");
    return read_mlp(mlp).errors(on.work(), vectors, rows, wanted, loss);
  });
}

belay_error* belay_mlp_predict(belay_stream stream, const belay_mlp* mlp, belay_view weights, belay_view inputs,
                               belay_matrix* outputs) {
  return making("mlp_predict", stream, outputs, "outputs", [&](Operation& on) {
    const View vector = on.view(weights, "the weight matrix");
    const View rows = on.view(inputs, "the input matrix");
    return read_mlp(mlp).predict(on.work(), vector, rows);
  });
}
