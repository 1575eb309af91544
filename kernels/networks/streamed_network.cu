// Advances gated networks of any size, reading each weight from memory at each step.
//
// A warp takes a neuron, its lanes striding along the rows of all the neuron's gates at once, so that a dozen loads are
// in flight for each thread and memory bandwidth is the bottleneck. No sum depends on which warp or block does it.
#include "kernels/networks/sequence.h"

namespace belay::kernels {

// A weight is used once a step, so it should not push the inputs out of L1; and its neighbours are needed next.
__device__ inline float load_weight(const float* address) {
#if __CUDA_ARCH__ >= 800
  float weight;
  asm("ld.global.nc.L1::evict_first.L2::256B.f32 %0, [%1];" : "=f"(weight) : "l"(address));
  return weight;
#else
  return __ldg(address);
#endif
}

// Adds this lane's share of `Rows` dot products, whose weights start `row_stride` apart.
template <u32 Rows>
__device__ void add_products(float (&sums)[Rows], const float* weights, u64 row_stride, const float* values,
                             u32 count) {
  constexpr u32 kLoads = 4;
  for (u32 first = lane_index(); first < count; first += kLoads * kWarpThreads) {
    float weight[kLoads][Rows];
    float value[kLoads];
#pragma unroll
    for (u32 load = 0; load < kLoads; ++load) {
      const bool exists = first + load * kWarpThreads < count;
      value[load] = exists ? (values + first)[load * kWarpThreads] : 0;
#pragma unroll
      for (u32 row = 0; row < Rows; ++row) {
        weight[load][row] = exists ? load_weight(weights + row * row_stride + first + load * kWarpThreads) : 0;
      }
    }
#pragma unroll
    for (u32 load = 0; load < kLoads; ++load) {
#pragma unroll
      for (u32 row = 0; row < Rows; ++row) {
        sums[row] = fmaf(weight[load][row], value[load], sums[row]);
      }
    }
  }
}

// One step of one neuron. A whole warp makes each call.
template <Cell Kind>
class Neuron {
 public:
  __device__ Neuron(const NetworkLayout& layout, float* network, u32 index)
      : layout_{Kind, layout.neurons, layout.inputs, layout.outputs}, network_(network), index_(index) {}

  // `values` are the inputs from `first` on.
  __device__ void add_inputs(const float* values, u32 first, u32 count) {
    add_products(input_, network_ + layout_.input_weights() + u64{index_} * layout_.inputs + first,
                 u64{layout_.neurons} * layout_.inputs, values, count);
  }

  __device__ void add_hidden(const float* hidden) {
    add_products(recurrent_, network_ + layout_.recurrent_weights() + u64{index_} * layout_.neurons,
                 u64{layout_.neurons} * layout_.neurons, hidden, layout_.neurons);
    memory_ = has_cell_state(Kind) ? network_[layout_.cell_state() + index_] : hidden[index_];
  }

  __device__ void advance(float* next_hidden) {
#pragma unroll
    for (u32 gate = 0; gate < kGates; ++gate) {
      input_[gate] = input_term<Kind>(warp_sum(input_[gate]) + bias(layout_.input_bias(), gate));
      recurrent_[gate] = warp_sum(recurrent_[gate]) + bias(layout_.recurrent_bias(), gate);
    }
    if (lane_index() == 0) {
      next_hidden[index_] = advance_neuron<Kind>(input_, recurrent_, memory_);
      network_[layout_.cell_state() + index_] = memory_;
    }
  }

 private:
  static constexpr u32 kGates = gates_of(Kind);

  __device__ float bias(u64 part, u32 gate) const {
    return has_biases(Kind) ? __ldg(network_ + part + gate * layout_.neurons + index_) : 0;
  }

  NetworkLayout layout_;
  float* network_;
  u32 index_;
  float input_[kGates]{};
  float recurrent_[kGates]{};
  float memory_;
};

// A whole warp calls this.
__device__ inline float read_out(const NetworkLayout& layout, const float* network, const float* hidden, u32 output) {
  float sum[1]{};
  add_products(sum, network + layout.readout() + u64{output} * layout.neurons, 0, hidden, layout.neurons);
  return warp_sum(sum[0]) + (has_biases(layout.cell) ? network[layout.readout_bias() + output] : 0);
}

// The blocks that share a network. A team of several is launched cooperatively, so all of them are running.
class Team {
 public:
  __device__ explicit Team(const SequenceArguments& arguments)
      : blocks_(arguments.team_blocks), arrivals_(arguments.arrivals + index()) {}

  __device__ u32 index() const { return blockIdx.x / blocks_; }
  __device__ bool leads() const { return blockIdx.x % blocks_ == 0; }
  __device__ u32 warp() const { return blockIdx.x % blocks_ * kWarps + warp_index(); }
  __device__ u32 warps() const { return blocks_ * kWarps; }

  // A barrier: afterwards each thread sees what the whole team wrote before.
  __device__ void meet() {
    __syncthreads();
    if (blocks_ == 1) {
      return;
    }
    expected_ += blocks_;
    if (threadIdx.x == 0) {
      __threadfence();
      atomicAdd(arrivals_, 1);
      while (int(*static_cast<volatile u32*>(arrivals_) - expected_) < 0) {  // the count may wrap
      }
      __threadfence();
    }
    __syncthreads();
  }

  static constexpr u32 kWarps = kStreamedThreads / kWarpThreads;

 private:
  u32 blocks_;
  u32* arrivals_;
  u32 expected_ = 0;
};

// A team takes each network through the whole sequence. h alternates between two buffers, so one barrier a step is
// enough, and the leading block computes the outputs while the others start on the next step.
template <Cell Kind>
__global__ void __launch_bounds__(kStreamedThreads, kStreamedBlocksPerProcessor)
    run_streamed(const SequenceArguments arguments) {
  const Sequence& sequence = arguments.sequence;
  Team team(arguments);
  const u32 member = arguments.networks[team.index()];
  NetworkLayout layout = arguments.members.layout(member);
  layout.cell = Kind;  // the same value, as a compile-time constant
  float* const network = arguments.members.floats(member);
  const auto hidden_before = [&](u64 step) { return network + layout.hidden_state() + step % 2 * 2 * layout.neurons; };

  double error = 0;
  for (u64 step = arguments.first_step; step < arguments.end_step; ++step) {
    for (u32 index = team.warp(); index < layout.neurons; index += team.warps()) {
      Neuron<Kind> neuron(layout, network, index);
      neuron.add_hidden(hidden_before(step));
      neuron.add_inputs(sequence.input(member, step), 0, layout.inputs);
      neuron.advance(hidden_before(step + 1));
    }
    team.meet();
    for (u32 output = warp_index(); team.leads() && output < sequence.deliveries(layout.outputs);
         output += Team::kWarps) {
      const float value = output < layout.outputs ? read_out(layout, network, hidden_before(step + 1), output) : 0;
      if (lane_index() == 0) {
        error += sequence.deliver(member, step, output, value);
      }
    }
  }

  if (!team.leads()) {
    return;
  }
  for (u32 index = threadIdx.x; arguments.end_step % 2 == 1 && index < layout.neurons; index += kStreamedThreads) {
    hidden_before(0)[index] = hidden_before(1)[index];
  }
  if (sequence.errors != nullptr) {
    error = block_sum<kStreamedThreads>(error);
    if (threadIdx.x == 0) {
      arguments.deliver_error(member, error);
    }
  }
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

// One step of one network, with a warp for every neuron, since latency is what counts. A long input crosses the bus, so
// a block fetches it only once. The block that finishes last publishes the new h and computes the output.
template <Cell Kind>
__global__ void __launch_bounds__(kStepThreads) step_network(const BELAY_IN_PLACE StepLaunch launch) {
  constexpr u32 kWarps = kStepThreads / kWarpThreads;
  constexpr u32 kInputTile = 4096;
  __shared__ float tile[kInputTile];

  const StepArguments step = launch.step;
  const NetworkLayout& layout = step.layout;
  float* const hidden = step.network + layout.hidden_state();
  float* const next_hidden = step.network + layout.next_hidden_state();
  const u32 own = blockIdx.x * kWarps + warp_index();
  const bool has_neuron = own < layout.neurons;

  Neuron<Kind> neuron(layout, step.network, own);
  for (u32 first = 0; first < layout.inputs; first += kInputTile) {
    const u32 count = lesser(kInputTile, layout.inputs - first);
    if (step.input == nullptr) {
#pragma unroll 4
      for (u32 index = threadIdx.x; index < count; index += kStepThreads) {
        tile[index] = launch.carried_input[index];
      }
    } else {
#pragma unroll 4
      for (u32 index = threadIdx.x; index < count; index += kStepThreads) {
        tile[index] = step.input[first + index];
      }
    }
    if (has_neuron && first == 0) {
      neuron.add_hidden(hidden);  // while the input is on its way
    }
    __syncthreads();
    if (has_neuron) {
      neuron.add_inputs(tile, first, count);
    }
    __syncthreads();
  }
  if (has_neuron) {
    neuron.advance(next_hidden);
  }

  if (!is_last_block(reinterpret_cast<u32*>(step.network + layout.finished_blocks()))) {
    return;
  }
  for (u32 output = warp_index(); output < layout.outputs; output += kWarps) {
    const float value = read_out(layout, step.network, next_hidden, output);
    if (lane_index() == 0) {
      step.output[output] = value;
    }
  }
  for (u32 index = threadIdx.x; index < layout.neurons; index += kStepThreads) {
    hidden[index] = next_hidden[index];
  }
}

}  // namespace belay::kernels
