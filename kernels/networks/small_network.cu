// One step of gated networks whose neurons and inputs both number at most `Width`, several networks to a block.
//
// A lane takes eight columns of a neuron's rows, so a warp takes four networks of width 8. The kernel is latency-bound,
// so all of a lane's loads are independent. Sums are added in the order of streamed_network.cu, so a network gives the
// same bits in either kernel, and the choice may depend on the other networks in the population.
#include "kernels/networks/sequence.h"

namespace belay::kernels {

// A lane's share of a row or a vector: every `Lanes`-th element, with zeros beyond the end.
template <u32 Lanes>
struct Columns {
  float at[kSmallLaneColumns];

  __device__ Columns(const float* row, u32 count) {
#pragma unroll
    for (u32 index = 0; index < kSmallLaneColumns; ++index) {
      const u32 column = index * Lanes + threadIdx.x % Lanes;
      at[index] = column < count ? row[column] : 0;
    }
  }

  // A whole warp calls this. It is warp_sum of the products, with the first rounds inside the lane.
  __device__ float dot(const Columns& other) const {
    float sums[kSmallLaneColumns];
#pragma unroll
    for (u32 index = 0; index < kSmallLaneColumns; ++index) {
      sums[index] = fmaf(at[index], other.at[index], 0.0F);
    }
    static_assert(kSmallLaneColumns == 8);
    float sum = ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
#pragma unroll
    for (u32 distance = Lanes / 2; distance > 0; distance /= 2) {
      sum += __shfl_xor_sync(~0U, sum, distance);
    }
    return sum;
  }
};

template <Cell Kind, u32 Width>
__global__ void __launch_bounds__(kSmallStepThreads) step_small(const SmallStepArguments arguments) {
  constexpr u32 kGates = gates_of(Kind);
  constexpr u32 kLanes = Width / kSmallLaneColumns;
  constexpr u32 kNetworks = small_networks_per_block(Width);
  using Row = Columns<kLanes>;
  __shared__ float next_hidden[kNetworks][Width];

  // The lanes beyond the last network follow it, and store nothing.
  const u32 slot = threadIdx.x / (Width * kLanes);
  const u32 place = blockIdx.x * kNetworks + slot;
  const bool stores = place < arguments.count && threadIdx.x % kLanes == 0;
  const u32 member = arguments.networks[lesser(place, arguments.count - 1)];
  NetworkLayout layout = arguments.members.layout(member);
  layout.cell = Kind;  // the same value, as a compile-time constant
  float* const network = arguments.members.floats(member);

  // Row `own` of a matrix of that many rows, or of a vector.
  const auto row_of = [&](u64 matrix, u32 own, u32 rows, u32 columns) {
    return Row(network + matrix + u64{own} * columns, own < rows ? columns : 0);
  };
  const auto bias_of = [&](u64 vector, u32 own, u32 rows) {
    return has_biases(Kind) && own < rows ? network[vector + own] : 0.0F;
  };

  const u32 neuron = threadIdx.x / kLanes % Width;
  const u32 neurons = layout.neurons;
  const Row inputs(arguments.sequence.input(member, 0), layout.inputs);
  const Row hidden(network + layout.hidden_state(), neurons);
  Row readout = row_of(layout.readout(), neuron, layout.outputs, neurons);
  float readout_bias = bias_of(layout.readout_bias(), neuron, layout.outputs);
  float memory =
      neuron < neurons ? network[(has_cell_state(Kind) ? layout.cell_state() : layout.hidden_state()) + neuron] : 0;
  float terms[kGates];
  float sums[kGates];
#pragma unroll
  for (u32 gate = 0; gate < kGates; ++gate) {
    const u32 first = gate * neurons;
    terms[gate] = input_term<Kind>(
        row_of(layout.input_weights() + first * layout.inputs, neuron, neurons, layout.inputs).dot(inputs) +
        bias_of(layout.input_bias() + first, neuron, neurons));
    sums[gate] = row_of(layout.recurrent_weights() + first * neurons, neuron, neurons, neurons).dot(hidden) +
                 bias_of(layout.recurrent_bias() + first, neuron, neurons);
  }
  const float next = advance_neuron<Kind>(terms, sums, memory);
  if (threadIdx.x % kLanes == 0) {
    next_hidden[slot][neuron] = next;
  }
  __syncthreads();
  if (stores && neuron < neurons) {
    network[layout.hidden_state() + neuron] = next;
    network[layout.cell_state() + neuron] = memory;
  }

  const Row after(next_hidden[slot], neurons);
  for (u32 first = 0; first < arguments.sequence.width; first += Width) {
    const u32 output = first + neuron;
    if (first > 0) {
      readout = row_of(layout.readout(), output, layout.outputs, neurons);
      readout_bias = bias_of(layout.readout_bias(), output, layout.outputs);
    }
    const float value = readout.dot(after) + readout_bias;
    if (stores && output < arguments.sequence.width) {
      arguments.sequence.outputs(member, output) = output < layout.outputs ? value : 0;
    }
  }
}

}  // namespace belay::kernels
