// The summed-gate cell: where its parts lie, and what one neuron computes.
#pragma once

#include "kernels/activations.h"
#include "kernels/common.h"

namespace belay::kernels {

enum SummedGate : u32 { kOutGate, kInGate, kChangeGate, kSummedGates };

// Offsets in floats. The parts are row-major and lie back to back in this order.
struct SummedGateLayout {
  u64 neurons;
  u64 inputs;
  u64 outputs;

  [[nodiscard]] BELAY_SHARED static u64 hidden_state() { return 0; }
  [[nodiscard]] BELAY_SHARED u64 cell_state() const { return neurons; }
  [[nodiscard]] BELAY_SHARED u64 readout() const { return 2 * neurons; }
  [[nodiscard]] BELAY_SHARED u64 recurrent_weights(u32 gate) const {
    return readout() + outputs * neurons + gate * neurons * (neurons + inputs);
  }
  [[nodiscard]] BELAY_SHARED u64 input_weights(u32 gate) const { return recurrent_weights(gate) + neurons * neurons; }

  // Scratch for a step: the new h, which may not replace the old while a neuron still reads that, and the number of
  // blocks that have finished, a u32 that is 0 between steps.
  [[nodiscard]] BELAY_SHARED u64 next_hidden_state() const { return recurrent_weights(kSummedGates); }
  [[nodiscard]] BELAY_SHARED u64 finished_blocks() const { return next_hidden_state() + neurons; }
  [[nodiscard]] BELAY_SHARED u64 size() const { return finished_blocks() + 1; }
};

// From a row of W times h, and the same row of U times x.
BELAY_SHARED float summed_gate(float recurrent_sum, float input_sum) {
  return logistic(recurrent_sum) + logistic(input_sum);
}

// Updates a neuron's c from its gates, and returns its new h.
BELAY_SHARED float advance_summed_gate(const float* gates, float& cell_state) {
  cell_state += gates[kInGate] * gates[kChangeGate];
  return gates[kOutGate] * logistic(cell_state);
}

inline constexpr u32 kStepNeuronsPerBlock = 4;
inline constexpr u32 kStepThreads = kStepNeuronsPerBlock * kSummedGates * kWarpThreads;

struct StepArguments {
  SummedGateLayout layout;
  float* network;
  const float* input;  // these two may be in the host's staging memory
  float* output;
};

}  // namespace belay::kernels
