#pragma once

#include <span>
#include <vector>

#include "belay/mlp.h"
#include "core/view.h"
#include "kernels/networks/perceptron.h"

namespace belay::networks {

// A multi-layer perceptron's architecture, known to be valid.
class Perceptron {
 public:
  Perceptron(uint64_t inputs, std::span<const belay_layer> layers, belay_precision precision);

  [[nodiscard]] std::span<const kernels::DenseLayer> layers() const { return layers_; }
  [[nodiscard]] uint64_t inputs() const { return layers_.front().inputs; }
  [[nodiscard]] uint64_t outputs() const { return layers_.back().neurons; }
  [[nodiscard]] uint64_t weight_count() const { return layers_.back().end_weight(); }

  // belay/mlp.h gives the matrices' shapes.
  [[nodiscard]] View errors(Work& work, const View& weights, const View& inputs, const View& targets,
                            belay_loss loss) const;
  [[nodiscard]] View predict(Work& work, const View& weights, const View& inputs) const;

 private:
  std::vector<kernels::DenseLayer> layers_;
  bool is_coarse_;
};

}  // namespace belay::networks
