// The arguments of the kernels that advance gated networks.
#pragma once

#include "kernels/common/common.h"
#include "kernels/networks/network_layout.h"

namespace belay::kernels {

// What networks are fed, and what becomes of their outputs: they are either stored or compared with targets.
struct Sequence {
  const float* inputs;
  u64 step_stride;
  u64 network_stride;  // 0 if all get the same
  u64 steps;
  u32 width;  // of the stored outputs, which a network pads with zeros

  Strided<float> outputs;
  Strided<const float> targets;
  u64 warm_up;
  float* errors;  // null if the outputs are stored

  [[nodiscard]] BELAY_SHARED const float* input(u64 network, u64 step) const {
    return inputs + network * network_stride + step * step_stride;
  }

  // How many outputs a network that has `own` must deliver.
  [[nodiscard]] BELAY_SHARED u32 deliveries(u32 own) const { return errors == nullptr ? width : own; }

  // Returns what the output adds to the network's error.
  [[nodiscard]] BELAY_SHARED double deliver(u64 network, u64 step, u32 output, float value) const {
    if (errors == nullptr) {
      outputs(network * steps + step, output) = value;
      return 0;
    }
    if (step < warm_up) {
      return 0;
    }
    const auto difference = static_cast<double>(value - targets(step, output));
    return difference * difference;
  }
};

struct SequenceArguments {
  Members members;
  const u32* networks;  // the indices of those that this launch advances
  Sequence sequence;

  // A long sequence takes several launches. Each starts at a multiple of kChunkSteps, and adds to the networks' errors
  // so far, which are null if one launch does it all.
  u64 first_step;
  u64 end_step;
  double* errors_so_far;

  // For streamed weights: how many blocks share a network and, if more than one, a zero for each network.
  u32 team_blocks;
  u32* arrivals;

  // For resident weights: how many columns of U are in shared memory at a time. A multiple of kQuad.
  u32 input_tile;

  // One thread calls this for each network, with the error of this launch's steps.
  BELAY_SHARED void deliver_error(u64 network, double error) const {
    sequence.errors[network] = static_cast<float>(errors_so_far == nullptr ? error : errors_so_far[network] += error);
  }
};

inline constexpr u32 kChunkSteps = 16;

inline constexpr u32 kStreamedThreads = 256;
inline constexpr u32 kStreamedBlocksPerProcessor = 4;

// A network whose recurrent weights fit a block's registers runs in the least class that has enough neurons.
inline constexpr u32 kResidentClasses[]{16, 32, 48, 64, 80, 88, 96, 104, 128};  // NOLINT(*-avoid-c-arrays)
BELAY_SHARED constexpr u32 max_resident_neurons(Cell cell) { return cell == Cell::kLstm ? 104 : 128; }

inline constexpr u32 kQuad = 4;                // floats in one load from shared memory
inline constexpr u32 kResidentInputTile = 32;  // at most
inline constexpr u32 kResidentOutputTile = 8;

BELAY_SHARED constexpr u32 resident_threads(u32 neurons) {
  return (2 * neurons + kWarpThreads - 1) / kWarpThreads * kWarpThreads;
}
BELAY_SHARED constexpr u64 resident_dynamic_bytes(Cell cell, u32 neurons, u32 input_tile) {
  return sizeof(float) * (gates_of(cell) * neurons + 1) * input_tile;
}
BELAY_SHARED constexpr u64 most_resident_static_bytes(Cell cell, u32 neurons) {
  return sizeof(float) * ((kChunkSteps + 1) * (gates_of(cell) * neurons + kQuad) +
                          kChunkSteps * (kResidentInputTile + kQuad) + kResidentOutputTile * (neurons + kQuad) + 64);
}

// A lone step of networks that are no wider than kMaxSmallStepWidth, in neurons or in inputs. The outputs are stored.
struct SmallStepArguments {
  Members members;
  const u32* networks;
  u32 count;
  Sequence sequence;
};

inline constexpr u32 kSmallLaneColumns = 8;
inline constexpr u32 kMaxSmallStepWidth = 32;
inline constexpr u32 kSmallStepThreads = 128;

// `width` is a power of two, from kSmallLaneColumns.
BELAY_SHARED constexpr u32 small_networks_per_block(u32 width) {
  return kSmallStepThreads / (width * width / kSmallLaneColumns);
}

// One step of one network, with its input and output in the host's staging memory.
struct StepArguments {
  NetworkLayout layout;
  float* network;
  const float* input;
  float* output;
};

// A short input is passed in the launch's parameters, which saves a round trip over the bus. `step.input` is then null.
inline constexpr u32 kMaxCarriedInputs = 800;

struct StepLaunch {
  StepArguments step;
  float carried_input[kMaxCarriedInputs];
};

inline constexpr u32 kStepThreads = 256;

}  // namespace belay::kernels
