#include "networks/shape.h"

#include <algorithm>

#include "core/error.h"
#include "core/limits.h"

namespace belay::networks {
namespace {

uint64_t checked_extent(uint64_t value, std::string_view noun) {
  if (value == 0) {
    fail(BELAY_ERROR_SHAPE, "the network has 0 {}, but needs at least 1", noun);
  }
  if (value > limits::kNetworkExtent) {
    fail(BELAY_ERROR_LIMIT, "{} {} are more than the limit of {}", value, noun, limits::kNetworkExtent);
  }
  return value;
}

}  // namespace

void Part::require_fit(const HostArray& host) const {
  const bool is_state = id == BELAY_PART_HIDDEN_STATE || id == BELAY_PART_CELL_STATE;
  host.require_fit({name, ElementType(BELAY_F32), rows, columns, is_state});
}

Shape::Shape(belay_cell cell, uint64_t neurons, uint64_t inputs, uint64_t outputs)
    : cell_(cell),
      layout_{checked_extent(neurons, "neurons"), checked_extent(inputs, "inputs"),
              checked_extent(outputs, "outputs")} {
  if (cell != BELAY_CELL_SUMMED_GATE) {
    fail(BELAY_ERROR_ARGUMENT, "{} is not a cell", cell);
  }
}

Part Shape::part(belay_network_part id) const {
  using enum kernels::SummedGate;
  const auto [n, i, o] = layout_;
  const std::array<Part, 9> parts{{
      {BELAY_PART_HIDDEN_STATE, "the hidden state", n, 1, kernels::SummedGateLayout::hidden_state()},
      {BELAY_PART_CELL_STATE, "the cell state", n, 1, layout_.cell_state()},
      {BELAY_PART_READOUT, "the read-out V", o, n, layout_.readout()},
      {BELAY_PART_W_OUT, "W_out", n, n, layout_.recurrent_weights(kOutGate)},
      {BELAY_PART_U_OUT, "U_out", n, i, layout_.input_weights(kOutGate)},
      {BELAY_PART_W_IN, "W_in", n, n, layout_.recurrent_weights(kInGate)},
      {BELAY_PART_U_IN, "U_in", n, i, layout_.input_weights(kInGate)},
      {BELAY_PART_W_CHANGE, "W_change", n, n, layout_.recurrent_weights(kChangeGate)},
      {BELAY_PART_U_CHANGE, "U_change", n, i, layout_.input_weights(kChangeGate)},
  }};
  const auto* const found = std::ranges::find(parts, id, &Part::id);
  if (found == parts.end()) {
    fail(BELAY_ERROR_ARGUMENT, "{} is not a part of the summed-gate cell", id);
  }
  return *found;
}

}  // namespace belay::networks
