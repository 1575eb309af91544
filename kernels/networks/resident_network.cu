// Takes small gated networks through whole sequences, with their recurrent weights in registers.
//
// A block takes a network, and a pair of lanes takes a neuron. Only W h has to wait for the step before, so time goes
// in chunks of three phases:
//   1. U x for all the chunk's steps, as a small matrix product. Each lane of a pair takes every other step.
//   2. The steps themselves. Each lane sums half of the columns, and the one that holds the step's U x goes on.
//   3. The outputs of all the chunk's steps, a thread to each.
// So any number of inputs and outputs fits. The bound is the rate at which instructions issue, most of them FMAs.
#include "kernels/networks/sequence.h"

namespace belay::kernels {

constexpr u32 kLaneSteps = kChunkSteps / 2;
constexpr u32 kQuad = 4;  // floats in one load from shared memory
constexpr u32 kTileQuads = kResidentInputTile / kQuad;

__device__ inline float add_products(float sum, float4 a, float4 b) {
  return fmaf(a.w, b.w, fmaf(a.z, b.z, fmaf(a.y, b.y, fmaf(a.x, b.x, sum))));
}

// Four weights of a row from `column` on, with zeros beyond `columns`.
__device__ inline float4 padded_quad(const float* row, u32 column, u32 columns) {
  const auto at = [&](u32 offset) { return column + offset < columns ? __ldg(row + column + offset) : 0.0F; };
  return {at(0), at(1), at(2), at(3)};
}

// The whole block makes each call.
template <Cell Kind, u32 Neurons>
class ResidentNetwork {
 public:
  static constexpr u32 kThreads = resident_threads(Neurons);

  // An extra quad in each row keeps different rows in different banks.
  struct Shared {
    float4 hidden[kChunkSteps][Neurons / kQuad + 1];  // after each step; the last row is also h before the chunk
    float4 inputs[kChunkSteps][kTileQuads + 1];
  };

  __device__ ResidentNetwork(NetworkLayout layout, float* network, Shared& shared)
      : layout_{Kind, layout.neurons, layout.inputs, layout.outputs}, network_(network), shared_(shared) {
#pragma unroll
    for (u32 gate = 0; gate < kGates; ++gate) {
      const float* row = network + layout_.recurrent_weights() + gate_row(gate) * layout_.neurons;
#pragma unroll
      for (u32 quad = 0; quad < kLaneQuads; ++quad) {
        weights_[gate][quad] = padded_quad(row, (2 * quad + half()) * kQuad, exists() ? layout_.neurons : 0);
      }
      recurrent_bias_[gate] = half() == 0 ? bias(layout_.recurrent_bias(), gate) : 0;
    }
    memory_ = exists() ? network[(has_cell_state(Kind) ? layout_.cell_state() : layout_.hidden_state()) + neuron()] : 0;

    for (u32 index = threadIdx.x; index < kChunkSteps * Neurons; index += kThreads) {
      const u32 step = index / Neurons;
      const u32 own = index % Neurons;
      hidden(step)[own] = step == kChunkSteps - 1 && own < layout_.neurons ? network[layout_.hidden_state() + own] : 0;
    }
  }

  // `inputs` are those of the chunk's first step.
  __device__ void multiply_inputs(const float* inputs, u64 step_stride, u32 steps, bool is_first_chunk) {
#pragma unroll
    for (u32 gate = 0; gate < kGates; ++gate) {
      const float start = bias(layout_.input_bias(), gate);
#pragma unroll
      for (u32 step = 0; step < kLaneSteps; ++step) {
        terms_[step][gate] = start;
      }
    }
    for (u32 first = 0; first < layout_.inputs; first += kResidentInputTile) {
      const u32 count = lesser(kResidentInputTile, layout_.inputs - first);
      __syncthreads();
      if (is_first_chunk || layout_.inputs > kResidentInputTile) {
        stage_input_weights(first, count);
      }
      stage_inputs(inputs + first, step_stride, steps, count);
      __syncthreads();
      multiply_tile((count + kQuad - 1) / kQuad);
    }
#pragma unroll
    for (u32 index = 0; index < kLaneSteps * kGates; ++index) {
      float& term = terms_[index / kGates][index % kGates];
      term = input_term<Kind>(term);
    }
  }

  __device__ void advance(u32 steps) {
#pragma unroll 1
    for (u32 step = 0; step < steps; step += 2) {
      advance_one(step, 0);
      if (step + 1 < steps) {
        advance_one(step + 1, 1);
      }
      // Registers cannot be indexed, so the next terms move to the front.
#pragma unroll
      for (u32 index = 0; index < (kLaneSteps - 1) * kGates; ++index) {
        terms_[index / kGates][index % kGates] = terms_[index / kGates + 1][index % kGates];
      }
    }
  }

  __device__ float read_out(u32 step, u32 output) const {
    if (output >= layout_.outputs) {
      return 0;
    }
    const float* row = network_ + layout_.readout() + u64{output} * layout_.neurons;
    const u32 quads = layout_.neurons / kQuad;
    float4 sums{};  // four chains, since little else runs meanwhile
#pragma unroll 4
    for (u32 quad = 0; quad < quads; ++quad) {
      const float* weights = row + quad * kQuad;
      const float4 values = shared_.hidden[step][quad];
      sums = {fmaf(__ldg(weights), values.x, sums.x), fmaf(__ldg(weights + 1), values.y, sums.y),
              fmaf(__ldg(weights + 2), values.z, sums.z), fmaf(__ldg(weights + 3), values.w, sums.w)};
    }
    float sum = has_biases(Kind) ? __ldg(network_ + layout_.readout_bias() + output) : 0;
    if (layout_.neurons % kQuad != 0) {
      sum = add_products(sum, padded_quad(row, quads * kQuad, layout_.neurons), shared_.hidden[step][quads]);
    }
    return sum + ((sums.x + sums.y) + (sums.z + sums.w));
  }

  __device__ void store_state(u64 steps) const {
    if (exists() && half() == 0) {
      network_[layout_.hidden_state() + neuron()] = hidden((steps - 1) % kChunkSteps)[neuron()];
      network_[layout_.cell_state() + neuron()] = memory_;
    }
  }

 private:
  static constexpr u32 kGates = gates_of(Kind);
  static constexpr u32 kLaneQuads = Neurons / kQuad / 2;

  __device__ static u32 neuron() { return threadIdx.x / 2; }
  __device__ static u32 half() { return threadIdx.x % 2; }
  __device__ bool exists() const { return neuron() < layout_.neurons; }
  __device__ u32 gate_row(u32 gate) const { return gate * layout_.neurons + neuron(); }
  __device__ float* hidden(u32 step) const { return reinterpret_cast<float*>(shared_.hidden[step]); }

  __device__ float bias(u64 part, u32 gate) const {
    return has_biases(Kind) && exists() ? __ldg(network_ + part + gate_row(gate)) : 0;
  }

  // A tile of U. A row's quads are permuted, which keeps neighbouring rows in different banks with no padding.
  __device__ static float4& staged_quad(u32 gate, u32 own, u32 quad) {
    extern __shared__ float4 input_weights[];
    return input_weights[(gate * Neurons + own) * kTileQuads + (quad ^ own % kTileQuads)];
  }

  __device__ void stage_input_weights(u32 first, u32 count) const {
#pragma unroll 2
    for (u32 own = warp_index(); own < layout_.neurons; own += kThreads / kWarpThreads) {
#pragma unroll
      for (u32 gate = 0; gate < kGates; ++gate) {
        const float* row = network_ + layout_.input_weights() + u64{gate * layout_.neurons + own} * layout_.inputs;
        reinterpret_cast<float*>(&staged_quad(gate, own, lane_index() / kQuad))[lane_index() % kQuad] =
            lane_index() < count ? __ldg(row + first + lane_index()) : 0;
      }
    }
  }

  // All the loads are issued before any is waited for.
  __device__ void stage_inputs(const float* inputs, u64 step_stride, u32 steps, u32 count) const {
    constexpr u32 kWarps = kThreads / kWarpThreads;
    constexpr u32 kRounds = (kChunkSteps + kWarps - 1) / kWarps;
    float values[kRounds];
#pragma unroll
    for (u32 round = 0; round < kRounds; ++round) {
      const u32 step = round * kWarps + warp_index();
      values[round] = step < steps && lane_index() < count ? __ldg(inputs + step * step_stride + lane_index()) : 0;
    }
#pragma unroll
    for (u32 round = 0; round < kRounds; ++round) {
      if (const u32 step = round * kWarps + warp_index(); step < kChunkSteps) {
        reinterpret_cast<float*>(shared_.inputs[step])[lane_index()] = values[round];
      }
    }
  }

  __device__ void multiply_tile(u32 quads) {
#pragma unroll 1
    for (u32 quad = 0; exists() && quad < quads; ++quad) {
      float4 weights[kGates];
#pragma unroll
      for (u32 gate = 0; gate < kGates; ++gate) {
        weights[gate] = staged_quad(gate, neuron(), quad);
      }
#pragma unroll
      for (u32 step = 0; step < kLaneSteps; ++step) {
        const float4 inputs = shared_.inputs[2 * step + half()][quad];
#pragma unroll
        for (u32 gate = 0; gate < kGates; ++gate) {
          terms_[step][gate] = add_products(terms_[step][gate], weights[gate], inputs);
        }
      }
    }
  }

  __device__ void advance_one(u32 step, u32 owning_half) {
    const float4* before = shared_.hidden[(step + kChunkSteps - 1) % kChunkSteps] + half();
    float sums[kGates];
#pragma unroll
    for (u32 gate = 0; gate < kGates; ++gate) {
      sums[gate] = has_biases(Kind) ? recurrent_bias_[gate] : 0;
    }
#pragma unroll
    for (u32 quad = 0; quad < kLaneQuads; ++quad) {
      const float4 values = before[2 * quad];
#pragma unroll
      for (u32 gate = 0; gate < kGates; ++gate) {
        sums[gate] = add_products(sums[gate], weights_[gate][quad], values);
      }
    }
#pragma unroll
    for (u32 gate = 0; gate < kGates; ++gate) {
      sums[gate] += __shfl_xor_sync(~0U, sums[gate], 1);
    }
    const float next = advance_neuron<Kind>(terms_[0], sums, memory_);
    if (exists() && half() == owning_half) {
      hidden(step)[neuron()] = next;
    }
    memory_ = __shfl_sync(~0U, memory_, owning_half, 2);
    __syncthreads();
  }

  NetworkLayout layout_;
  float* network_;
  Shared& shared_;
  float4 weights_[kGates][kLaneQuads];  // this lane's half of W's rows: every other quad
  float recurrent_bias_[kGates];
  float terms_[kLaneSteps][kGates];
  float memory_;
};

// How many blocks the registers hold, at this many a thread beside its weights. A block waits at every step, so the
// compiler must not trade a second one for a few more registers.
__device__ constexpr u32 resident_blocks(Cell cell, u32 neurons) {
  constexpr u32 kOtherRegisters = 64;
  return greater(65536 / (resident_threads(neurons) * (gates_of(cell) * neurons / 2 + kOtherRegisters)), 1U);
}

template <Cell Kind, u32 Neurons>
__global__ void __launch_bounds__(resident_threads(Neurons), lesser(resident_blocks(Kind, Neurons), 16U))
    run_resident(const SequenceArguments arguments) {
  using Network = ResidentNetwork<Kind, Neurons>;
  __shared__ typename Network::Shared shared;
  static_assert(sizeof shared + Network::kThreads / kWarpThreads * sizeof(double) <=
                most_resident_static_bytes(Neurons));

  const Sequence& sequence = arguments.sequence;
  const u32 member = arguments.networks[blockIdx.x];
  const NetworkLayout layout = arguments.members.layout(member);
  Network network(layout, arguments.members.floats(member), shared);

  double error = 0;
  for (u64 first = arguments.first_step; first < arguments.end_step; first += kChunkSteps) {
    const u32 steps = lesser<u64>(kChunkSteps, arguments.end_step - first);
    network.multiply_inputs(sequence.input(member, first), sequence.step_stride, steps, first == arguments.first_step);
    network.advance(steps);
    for (u32 item = threadIdx.x; item < sequence.deliveries(layout.outputs) * kChunkSteps; item += Network::kThreads) {
      const u32 step = item % kChunkSteps;
      const u32 output = item / kChunkSteps;
      if (step < steps) {
        error += sequence.deliver(member, first + step, output, network.read_out(step, output));
      }
    }
  }

  network.store_state(arguments.end_step);
  if (sequence.errors != nullptr) {
    error = block_sum<Network::kThreads>(error);
    if (threadIdx.x == 0) {
      arguments.deliver_error(member, error);
    }
  }
}

}  // namespace belay::kernels
