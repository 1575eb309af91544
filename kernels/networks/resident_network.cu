// Takes small gated networks through whole sequences, with their recurrent weights in registers.
//
// A block takes a network, and a pair of lanes takes a neuron. Only W h depends on the previous step, so the sequence
// is processed in chunks of steps, each in three phases:
//   1. U x for all the chunk's steps, as a small matrix product. Each lane of a pair takes half of the steps.
//   2. The steps themselves. Each lane sums half of the columns.
//   3. The outputs of all the chunk's steps, a thread to each.
// So any number of inputs and outputs fits. A block waits at a barrier in every step, and only another block can hide
// that latency. To leave registers for more blocks, everything but the weights passes between phases in shared memory.
#include "kernels/networks/sequence.h"

namespace belay::kernels {

__device__ inline float add_products(float sum, float4 a, float4 b) {
  return fmaf(a.w, b.w, fmaf(a.z, b.z, fmaf(a.y, b.y, fmaf(a.x, b.x, sum))));
}

__device__ inline float* floats_of(float4* quads) { return reinterpret_cast<float*>(quads); }

// The whole block makes each call. In phase 1 a lane takes `LaneSteps` steps at a time.
template <Cell Kind, u32 Neurons, u32 LaneSteps>
class ResidentNetwork {
  static constexpr u32 kGates = gates_of(Kind);
  static constexpr u32 kQuads = Neurons / kQuad;

 public:
  static constexpr u32 kThreads = resident_threads(Neurons);

  // An extra quad in each row keeps different rows in different banks.
  struct Shared {
    // Row 0 starts with h before the chunk. Row t + 1 has step t's input terms, gate by gate, until its h replaces the
    // first gate's.
    float4 steps[kChunkSteps + 1][kGates * kQuads + 1];

    float4 inputs[kChunkSteps][kResidentInputTile / kQuad + 1];
    float4 readout[kResidentOutputTile][kQuads + 1];
    float* network;
    NetworkLayout layout;
    u32 member;
  };

  // `shared` has its network, layout and member.
  __device__ ResidentNetwork(const SequenceArguments& arguments, Shared& shared)
      : arguments_(arguments), shared_(shared), exists_(neuron() < layout().neurons) {
    const NetworkLayout own = layout();
#pragma unroll
    for (u32 gate = 0; gate < kGates; ++gate) {
      const float* row = shared.network + own.recurrent_weights() + (gate * own.neurons + neuron()) * own.neurons;
      const auto at = [&](u32 column) { return exists_ && column < own.neurons ? __ldg(row + column) : 0.0F; };
#pragma unroll
      for (u32 quad = 0; quad < kQuads / 2; ++quad) {
        const u32 first = (2 * quad + half()) * kQuad;
        weights_[gate][quad] = {at(first), at(first + 1), at(first + 2), at(first + 3)};
      }
      recurrent_bias_[gate] = half() == 0 ? bias(own.recurrent_bias(), gate) : 0;
    }
    const float* const state = shared.network + neuron();
    memory_ = exists_ ? state[has_cell_state(Kind) ? own.cell_state() : own.hidden_state()] : 0;
    if (leads()) {
      *own_column(0) = exists_ ? state[own.hidden_state()] : 0;
    }
  }

  __device__ void multiply_inputs(u64 first_step, u32 steps) const {
    const u32 tile = arguments_.input_tile;
    for (u32 first = 0; first < layout().inputs; first += tile) {
      const u32 count = lesser(tile, layout().inputs - first);
      if (first > 0) {
        __syncthreads();
      }
      if (first_step == arguments_.first_step || layout().inputs > tile) {
        stage_input_weights(first, count);
      }
      stage_inputs(arguments_.sequence.input(shared_.member, first_step) + first, steps, count);
      __syncthreads();
#pragma unroll 1
      for (u32 step = 0; step < steps && threadIdx.x < 2 * Neurons; step += 2 * LaneSteps) {
        multiply_tile(step + half() * kStepRun, (count + kQuad - 1) / kQuad, first == 0,
                      first + count == layout().inputs);
      }
    }
    __syncwarp();
  }

  __device__ void advance(u32 steps) {
    float hidden = 0;
#pragma unroll 1
    for (u32 step = 0; step < steps; ++step) {
      hidden = advance_one(step);
      if (leads()) {
        *own_column(step + 1) = hidden;
      }
      __syncthreads();
    }
    if (leads()) {
      *own_column(0) = hidden;
    }
  }

  // Returns what this thread's outputs add to the error.
  __device__ double read_out(u64 first_step, u32 steps) const {
    const u32 outputs = arguments_.sequence.deliveries(layout().outputs);
    double error = 0;
    for (u32 first = 0; first < outputs; first += kResidentOutputTile) {
      if (first_step == arguments_.first_step || outputs > kResidentOutputTile) {
        __syncthreads();
        stage_readout(first);
        __syncthreads();
      }
      const u32 items = lesser(kResidentOutputTile, outputs - first) * kChunkSteps;
#pragma unroll 1
      for (u32 item = threadIdx.x; item < items; item += kThreads) {
        const u32 output = first + item / kChunkSteps;
        if (const u32 step = item % kChunkSteps; step < steps) {
          error += arguments_.sequence.deliver(shared_.member, first_step + step, output, output_at(step, output));
        }
      }
    }
    return error;
  }

  __device__ void store_state() const {
    if (exists_ && leads()) {
      shared_.network[layout().hidden_state() + neuron()] = *own_column(0);
      shared_.network[layout().cell_state() + neuron()] = memory_;
    }
  }

 private:
  static constexpr u32 kWarps = kThreads / kWarpThreads;
  static constexpr u32 kRowFloats = sizeof(Shared::steps[0]) / sizeof(float);

  // In phase 1 the lanes of a pair take turns at runs of steps, of a length that puts their rows in different banks.
  static constexpr u32 kStepRun = 4;
  __device__ static constexpr u32 lane_step(u32 index) { return index / kStepRun * 2 * kStepRun + index % kStepRun; }

  // The lanes that only fill the last warp repeat the last neuron, and store nothing.
  __device__ static u32 neuron() { return lesser(threadIdx.x / 2, Neurons - 1); }
  __device__ static u32 half() { return threadIdx.x % 2; }
  __device__ static bool leads() { return threadIdx.x == 2 * neuron(); }

  __device__ NetworkLayout layout() const {
    return {Kind, shared_.layout.neurons, shared_.layout.inputs, shared_.layout.outputs};
  }

  __device__ float* own_column(u32 row) const { return floats_of(shared_.steps[row]) + neuron(); }

  __device__ float bias(u64 part, u32 gate) const {
    return has_biases(Kind) && exists_ ? __ldg(shared_.network + part + gate * layout().neurons + neuron()) : 0;
  }

  // A tile of U: a quad of columns of every row, then the next quad.
  __device__ static float4* staged_quads(u32 quad) {
    extern __shared__ float4 input_weights[];
    return input_weights + quad * (kGates * Neurons + 1);
  }

  __device__ void stage_input_weights(u32 first, u32 count) const {
    const NetworkLayout own = layout();
    const float* const weights = shared_.network + own.input_weights() + first + lane_index();
#pragma unroll 4
    for (u32 row = warp_index(); row < kGates * Neurons && lane_index() < arguments_.input_tile; row += kWarps) {
      const bool exists = row % Neurons < own.neurons && lane_index() < count;
      floats_of(staged_quads(lane_index() / kQuad) + row)[lane_index() % kQuad] =
          exists ? __ldg(weights + u64{row / Neurons * own.neurons + row % Neurons} * own.inputs) : 0;
    }
  }

  __device__ void stage_inputs(const float* inputs, u32 steps, u32 count) const {
    const u64 stride = arguments_.sequence.step_stride;
    inputs += warp_index() * stride + lane_index();
#pragma unroll
    for (u32 first = 0; first < kChunkSteps; first += kWarps, inputs += kWarps * stride) {
      const u32 step = first + warp_index();
      const float value = step < steps && lane_index() < count ? __ldg(inputs) : 0;
      if (step < kChunkSteps) {
        floats_of(shared_.inputs[step])[lane_index()] = value;
      }
    }
  }

  __device__ void stage_readout(u32 first) const {
    const NetworkLayout own = layout();
    for (u32 index = threadIdx.x; index < kResidentOutputTile * Neurons; index += kThreads) {
      const u64 output = first + index / Neurons;
      const u32 column = index % Neurons;
      const bool exists = output < own.outputs && column < own.neurons;
      floats_of(shared_.readout[index / Neurons])[column] =
          exists ? __ldg(shared_.network + own.readout() + output * own.neurons + column) : 0;
    }
  }

  __device__ void multiply_tile(u32 first_step, u32 quads, bool is_first, bool is_last) const {
    const auto term = [terms = own_column(first_step + 1)](u32 step, u32 gate) -> float& {
      return terms[lane_step(step) * kRowFloats + gate * Neurons];
    };
    float sums[LaneSteps][kGates];
#pragma unroll
    for (u32 gate = 0; gate < kGates; ++gate) {
      const float start = bias(layout().input_bias(), gate);
#pragma unroll
      for (u32 step = 0; step < LaneSteps; ++step) {
        sums[step][gate] = is_first ? start : term(step, gate);
      }
    }
#pragma unroll 1
    for (u32 quad = 0; quad < quads; ++quad) {
      float4 weights[kGates];
#pragma unroll
      for (u32 gate = 0; gate < kGates; ++gate) {
        weights[gate] = staged_quads(quad)[gate * Neurons + neuron()];
      }
#pragma unroll
      for (u32 step = 0; step < LaneSteps; ++step) {
        const float4 inputs = shared_.inputs[first_step + lane_step(step)][quad];
#pragma unroll
        for (u32 gate = 0; gate < kGates; ++gate) {
          sums[step][gate] = add_products(sums[step][gate], weights[gate], inputs);
        }
      }
    }
#pragma unroll
    for (u32 index = 0; index < LaneSteps * kGates; ++index) {
      float& sum = sums[index / kGates][index % kGates];
      const float finished = input_term<Kind>(sum);  // whether needed or not, so that their latencies overlap
      sum = is_last ? finished : sum;
    }
#pragma unroll
    for (u32 index = 0; index < LaneSteps * kGates; ++index) {
      term(index / kGates, index % kGates) = sums[index / kGates][index % kGates];
    }
  }

  // Returns h, which both lanes of a pair compute.
  __device__ float advance_one(u32 step) {
    float sums[kGates];
    float terms[kGates];
#pragma unroll
    for (u32 gate = 0; gate < kGates; ++gate) {
      sums[gate] = has_biases(Kind) ? recurrent_bias_[gate] : 0;
    }
#pragma unroll
    for (u32 quad = 0; quad < kQuads / 2; ++quad) {
      const float4 values = shared_.steps[step][2 * quad + half()];
#pragma unroll
      for (u32 gate = 0; gate < kGates; ++gate) {
        sums[gate] = add_products(sums[gate], weights_[gate][quad], values);
      }
    }
#pragma unroll
    for (u32 gate = 0; gate < kGates; ++gate) {
      terms[gate] = own_column(step + 1)[gate * Neurons];
    }
    __syncwarp();
#pragma unroll
    for (u32 gate = 0; gate < kGates; ++gate) {
      sums[gate] += __shfl_xor_sync(~0U, sums[gate], 1);
    }
    const float hidden = advance_neuron<Kind>(terms, sums, memory_);
    return exists_ ? hidden : 0;
  }

  __device__ float output_at(u32 step, u32 output) const {
    const NetworkLayout own = layout();
    if (output >= own.outputs) {
      return 0;
    }
    float sums[2]{has_biases(Kind) ? __ldg(shared_.network + own.readout_bias() + output) : 0, 0};
#pragma unroll 2
    for (u32 quad = 0; quad < kQuads; quad += 2) {
      const float4* const weights = shared_.readout[output % kResidentOutputTile] + quad;
      sums[0] = add_products(sums[0], weights[0], shared_.steps[step + 1][quad]);
      sums[1] = add_products(sums[1], weights[1], shared_.steps[step + 1][quad + 1]);
    }
    return sums[0] + sums[1];
  }

  const SequenceArguments& arguments_;
  Shared& shared_;
  bool exists_;                         // whether the network has this lane's neuron
  float4 weights_[kGates][kQuads / 2];  // this lane's half of W's rows: every other quad
  float recurrent_bias_[kGates];
  float memory_;
};

// How many blocks fit in a multiprocessor's registers, if a thread needs `others` registers besides its weights. Each
// quarter of a multiprocessor has 512 registers for each lane, and allocates them to whole warps.
__device__ constexpr u32 resident_blocks(Cell cell, u32 neurons, u32 others) {
  const u32 warps = 4 * (512 / ((gates_of(cell) * neurons / 2 + others + 7) / 8 * 8));
  return lesser(greater(warps / (resident_threads(neurons) / kWarpThreads), 1U), 8U);
}

// Spilling weights costs more than another block gains, unless it raises the number of blocks from one to two.
__device__ constexpr bool is_squeezed(Cell cell, u32 neurons) {
  return resident_blocks(cell, neurons, 64) == 1 && resident_blocks(cell, neurons, has_biases(cell) ? 40 : 24) > 1;
}

template <Cell Kind, u32 Neurons, u32 Blocks = (is_squeezed(Kind, Neurons) ? 2 : resident_blocks(Kind, Neurons, 64)),
          u32 LaneSteps = (is_squeezed(Kind, Neurons) ? 4 : 8)>
__global__ void __launch_bounds__(resident_threads(Neurons), Blocks)
    run_resident(const BELAY_IN_PLACE SequenceArguments arguments) {
  using Network = ResidentNetwork<Kind, Neurons, LaneSteps>;
  __shared__ typename Network::Shared shared;
  static_assert(sizeof shared + Network::kThreads / kWarpThreads * sizeof(double) <=
                most_resident_static_bytes(Kind, Neurons));

  if (threadIdx.x == 0) {
    shared.member = arguments.networks[blockIdx.x];
    shared.layout = arguments.members.layout(shared.member);
    shared.network = arguments.members.floats(shared.member);
  }
  __syncthreads();
  Network network(arguments, shared);

  double error = 0;
  for (u64 first = arguments.first_step; first < arguments.end_step; first += kChunkSteps) {
    const u32 steps = lesser<u64>(kChunkSteps, arguments.end_step - first);
    network.multiply_inputs(first, steps);
    network.advance(steps);
    error += network.read_out(first, steps);
  }

  network.store_state();
  if (arguments.sequence.errors != nullptr) {
    error = block_sum<Network::kThreads>(error);
    if (threadIdx.x == 0) {
      arguments.deliver_error(shared.member, error);
    }
  }
}

}  // namespace belay::kernels
