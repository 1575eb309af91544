// Network shapes at the boundary.
#pragma once

#include "belay/network.h"
#include "capi/boundary.h"
#include "families/networks/shape.h"

namespace belay::capi {

inline networks::Shape read_shape(const belay_network_shape* shape) {
  const auto given = read_required<belay_network_shape>(shape, BELAY_NETWORK_SHAPE_INIT, "shape");
  return {given.cell, given.neurons, given.inputs, given.outputs};
}

inline void write_shape(belay_network_shape* target, const networks::Shape& shape) {
  belay_network_shape result = BELAY_NETWORK_SHAPE_INIT;
  result.neurons = shape.layout().neurons;
  result.inputs = shape.layout().inputs;
  result.outputs = shape.layout().outputs;
  result.cell = shape.cell();
  write_result(target, result, "shape");
}

}  // namespace belay::capi
