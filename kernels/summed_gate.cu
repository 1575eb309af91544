// One step of one summed-gate network, in one launch.
//
// A warp computes one gate of one neuron, its lanes striding along the two weight rows, so a block advances a few
// neurons. The block that finishes last then publishes the new h and computes the output. A small network is bound by
// latency (the input crosses the bus, and the weights come from L2), a large one by memory bandwidth.
#include "kernels/summed_gate.h"

namespace belay::kernels {

constexpr u32 kInputTile = 4096;

// Adds this lane's share of a dot product to `sum`.
__device__ inline float add_products(float sum, const float* weights, const float* values, u32 count) {
#pragma unroll 8
  for (u32 index = lane_index(); index < count; index += kWarpThreads) {
    sum = fmaf(weights[index], values[index], sum);
  }
  return sum;
}

// This lane's share of `weights` times the input. The whole block calls it, to fetch each input only once; a warp with
// no neuron passes null.
__device__ inline float multiply_input(const float* weights, const float* input, u32 inputs) {
  __shared__ float tile[kInputTile];
  float sum = 0;
  for (u32 first = 0; first < inputs; first += kInputTile) {
    const u32 count = lesser(kInputTile, inputs - first);
#pragma unroll 4
    for (u32 index = threadIdx.x; index < count; index += kStepThreads) {
      tile[index] = input[first + index];
    }
    __syncthreads();
    if (weights != nullptr) {
      sum = add_products(sum, weights + first, tile, count);
    }
    __syncthreads();
  }
  return sum;
}

// True in the one block that gets here last, which then sees what all the others wrote before.
__device__ inline bool is_last_block(u32* finished_blocks) {
  __shared__ bool is_last;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    is_last = atomicInc(finished_blocks, gridDim.x - 1) == gridDim.x - 1;  // wraps to 0 for the next step
    __threadfence();
  }
  __syncthreads();
  return is_last;
}

__global__ void __launch_bounds__(kStepThreads) step_summed_gate(const StepArguments step) {
  __shared__ float gates[kStepNeuronsPerBlock][kSummedGates];

  const SummedGateLayout& layout = step.layout;
  const u32 neurons = layout.neurons;
  float* const hidden = step.network + layout.hidden_state();
  float* const next_hidden = step.network + layout.next_hidden_state();

  const u32 slot = warp_index() / kSummedGates;
  const u32 gate = warp_index() % kSummedGates;
  const u64 neuron = blockIdx.x * kStepNeuronsPerBlock + slot;
  const bool has_neuron = neuron < neurons;
  const float* recurrent_row = step.network + layout.recurrent_weights(gate) + neuron * neurons;
  const float* input_row = step.network + layout.input_weights(gate) + neuron * layout.inputs;

  const float recurrent_sum = warp_sum(add_products(0, recurrent_row, hidden, has_neuron ? neurons : 0));
  const float input_sum = warp_sum(multiply_input(has_neuron ? input_row : nullptr, step.input, layout.inputs));
  if (lane_index() == 0) {
    gates[slot][gate] = summed_gate(recurrent_sum, input_sum);
  }
  __syncthreads();
  if (has_neuron && gate == 0 && lane_index() == 0) {
    next_hidden[neuron] = advance_summed_gate(gates[slot], step.network[layout.cell_state() + neuron]);
  }

  if (!is_last_block(reinterpret_cast<u32*>(step.network + layout.finished_blocks()))) {
    return;
  }
  for (u64 output = warp_index(); output < layout.outputs; output += kStepThreads / kWarpThreads) {
    const float sum =
        warp_sum(add_products(0, step.network + layout.readout() + output * neurons, next_hidden, neurons));
    if (lane_index() == 0) {
      step.output[output] = sum;
    }
  }
  for (u32 index = threadIdx.x; index < neurons; index += kStepThreads) {
    hidden[index] = next_hidden[index];
  }
}

}  // namespace belay::kernels
