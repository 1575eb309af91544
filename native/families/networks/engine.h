// What a back end does for networks. Everything that reaches it has been validated and is not empty.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "backends/engine.h"
#include "core/allocation.h"
#include "core/view.h"
#include "families/networks/network.h"
#include "families/networks/population.h"
#include "kernels/networks/perceptron.h"
#include "kernels/networks/sequence.h"

namespace belay::cuda {
struct KernelName;
}

namespace belay::networks {

struct Step {
  const Network& network;
  Allocation& staging;  // the input, then room for the output

  [[nodiscard]] kernels::StepArguments arguments() const {
    const kernels::NetworkLayout& layout = network.shape().layout();
    return {layout, network.floats(), staging.as<float>(), staging.as<float>() + layout.inputs};
  }
  [[nodiscard]] std::array<Access, 2> accesses() const {
    return {network.access(Access::kWrite), staging.whole(Access::kWrite)};
  }
};

struct Run {
  const Population& population;
  kernels::Sequence sequence;

  // A lone step reads each weight once, so it gains nothing by first repacking the weights or loading them into
  // registers. The caller chooses this, rather than the sequence's length, so that a sequence gives the same bits
  // however it is split.
  bool is_lone_step;

  std::vector<Access> accesses;
};

// Takes each row of the inputs through all of a perceptron's layers, with no temporaries in between.
struct FusedPass {
  std::span<const kernels::DenseLayer> layers;
  bool is_coarse;
  const View& weights;  // a vector in each row
  const View& inputs;
};

class Engine : Immovable {
 public:
  static const Engine& on_cpu();
  static const Engine& on_cuda();
  virtual ~Engine() = default;

  virtual void step(Work& work, const Step& step) const = 0;

  virtual void run(Work& work, const Run& run) const = 0;

  // Whether a FusedPass may have these layers.
  [[nodiscard]] virtual bool can_fuse(std::span<const kernels::DenseLayer> layers) const = 0;

  // Each weight vector's sum of squared differences, in parts, as a row of f64.
  virtual View sum_squares(Work& work, const FusedPass& pass, const View& targets) const = 0;

  // There is one weight vector, and the outputs are contiguous.
  virtual void predict(Work& work, const View& outputs, const FusedPass& pass) const = 0;
};

// Every kernel that the CUDA engine may ask for, with a few perceptrons to stand for all.
std::vector<cuda::KernelName> cuda_kernels();

}  // namespace belay::networks
