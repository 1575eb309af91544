// The CPU's inner loops for networks. The order of their additions depends on the shapes alone.
#pragma once

#include <cstddef>
#include <cstdint>

#include "backends/cpu/instruction_set.h"
#include "kernels/networks/network_layout.h"
#include "kernels/networks/perceptron.h"

namespace belay::networks {

// The floats in the widest vector.
inline constexpr size_t kPanelNeurons = 16;

// A gated network repacked so that a lane takes a neuron. A panel holds kPanelNeurons neurons as
// [column][gate][neuron]. Its columns are the inputs' bias and weights, and then h's. The state is padded to whole
// panels.
struct PackedStep {
  kernels::NetworkLayout layout;
  const float* panels;
  const float* input;
  const float* hidden;
  float* next_hidden;
  float* memory;  // what each neuron remembers
};

// Four of the widest vectors, which is enough independent work to hide the latency of a multiply-add.
inline constexpr size_t kBlockRows = 64;

struct LaneFunctions {
  float (*dot)(const float* a, const float* b, size_t count);
  void (*step_packed)(const PackedStep& step);

  // These take values as [neuron][row], kBlockRows to a neuron. The second sums over the first `rows` rows.
  void (*apply_layer)(const kernels::DenseLayer& layer, const float* weights, const float* inputs, float* outputs);
  float (*squared_differences)(const float* a, const float* b, size_t neurons, size_t rows);
};

BELAY_SIMD_TABLE(LaneFunctions, lane_functions)

}  // namespace belay::networks
