// Perceptrons: a layer's place in a weight vector, and the work of scoring small ones.
#pragma once

#include "kernels/common/common.h"
#include "kernels/networks/activations.h"

namespace belay::kernels {

struct DenseLayer {
  u64 first_weight;
  u32 inputs;
  u32 neurons;
  float slope;
  Activation activation;
  bool is_biased;

  [[nodiscard]] BELAY_SHARED u64 weights_per_neuron() const { return u64{inputs} + (is_biased ? 1 : 0); }
  [[nodiscard]] BELAY_SHARED u64 weight(u64 neuron, u64 input) const {
    return first_weight + neuron * weights_per_neuron() + input;
  }
  [[nodiscard]] BELAY_SHARED u64 bias(u64 neuron) const { return weight(neuron, inputs); }
  [[nodiscard]] BELAY_SHARED u64 end_weight() const { return weight(neurons, 0); }
};

// A perceptron within all of these is small: one GPU thread takes a row through all its layers. The weights and the
// width are bounded by how long the unrolled kernel takes to compile, and a row's inputs and outputs by the registers.
inline constexpr u32 kMaxSmallLayers = 16;
inline constexpr u32 kMaxSmallWidth = 256;
inline constexpr u32 kMaxSmallRowValues = 128;
inline constexpr u32 kMaxSmallWeights = 2048;

// A weight vector's squared differences are summed for each chunk of rows, and then over the chunks.
inline constexpr u64 kSmallChunkRows = 16384;
inline constexpr u32 kSmallThreads = 128;

struct SmallPass {
  Strided<const float> weights;  // a vector in each row
  Strided<const float> inputs;   // these two have contiguous rows
  Strided<const float> targets;
  u64 rows;
  u32 chunks;

  // Exactly one is set: a sum for each vector and chunk, or the one vector's contiguous outputs.
  double* sums;
  float* outputs;

  DenseLayer layers[kMaxSmallLayers];  // NOLINT(*-avoid-c-arrays)
};

}  // namespace belay::kernels
