// Multi-layer perceptrons: flat vectors of weights, scored on a data set. belay/mlp.h gives their order.
#ifndef BELAY_MLP_HPP
#define BELAY_MLP_HPP

#include <cstdint>
#include <filesystem>
#include <utility>
#include <vector>

#include "belay/matrix.hpp"
#include "belay/mlp.h"

namespace belay::inline v1 {

class [[nodiscard]] Activation {
 public:
  static Activation linear() { return {BELAY_ACTIVATION_LINEAR, 0}; }
  static Activation relu() { return {BELAY_ACTIVATION_RELU, 0}; }
  static Activation sigmoid() { return {BELAY_ACTIVATION_SIGMOID, 0}; }
  static Activation tanh() { return {BELAY_ACTIVATION_TANH, 0}; }

  // 2 / (1 + exp(-slope x)) - 1
  static Activation bipolar_sigmoid(double slope) { return {BELAY_ACTIVATION_BIPOLAR_SIGMOID, slope}; }

 private:
  friend class Mlp;

  Activation(belay_activation kind, double slope) : kind_(kind), slope_(slope) {}

  belay_activation kind_;
  double slope_;
};

// An architecture. It is an immutable value, so each change gives a copy.
class [[nodiscard]] Mlp {
 public:
  static Mlp with_inputs(uint64_t inputs) { return Mlp(inputs); }

  // Copies a C description.
  explicit Mlp(const belay_mlp& mlp)
      : inputs_(mlp.inputs), layers_(mlp.layers, mlp.layers + mlp.layer_count), precision_(mlp.precision) {}

  Mlp layer(uint64_t neurons, Activation activation) const { return with(neurons, activation, 0); }
  Mlp biased_layer(uint64_t neurons, Activation activation) const {
    return with(neurons, activation, BELAY_LAYER_BIASED);
  }

  Mlp with_coarse_activations() const {
    Mlp changed = *this;
    changed.precision_ = BELAY_PRECISION_COARSE;
    return changed;
  }

  uint64_t inputs() const { return inputs_; }
  uint64_t outputs() const { return layers_.empty() ? inputs_ : layers_.back().neurons; }
  uint64_t weight_count() const {
    const belay_mlp mlp = raw();
    return detail::get<uint64_t>(belay_mlp_get_weight_count, &mlp);
  }

  // `weights` is one row, or one column.
  void save(MatrixView weights, const std::filesystem::path& path) const {
    const belay_mlp mlp = raw();
    check(belay_mlp_save(&mlp, weights.raw(), detail::path_text(path).c_str()));
  }

  // It points into this object.
  belay_mlp raw() const {
    belay_mlp mlp = BELAY_MLP_INIT;
    mlp.inputs = inputs_;
    mlp.layers = layers_.data();
    mlp.layer_count = layers_.size();
    mlp.precision = precision_;
    return mlp;
  }

 private:
  explicit Mlp(uint64_t inputs) : inputs_(inputs) {}

  Mlp with(uint64_t neurons, Activation activation, uint32_t flags) const {
    Mlp changed = *this;
    changed.layers_.push_back({neurons, activation.kind_, flags, activation.slope_});
    return changed;
  }

  uint64_t inputs_;
  std::vector<belay_layer> layers_;
  belay_precision precision_ = BELAY_PRECISION_FINE;
};

enum class Loss : belay_loss {
  kHalfSumOfSquares = BELAY_LOSS_HALF_SUM_OF_SQUARES,
  kMeanSquare = BELAY_LOSS_MEAN_SQUARE,
};

// The error of each row of `weights`, as one column.
inline Matrix errors(const Stream& stream, const Mlp& mlp, MatrixView weights, MatrixView inputs, MatrixView targets,
                     Loss loss) {
  const belay_mlp c_mlp = mlp.raw();
  return detail::make<Matrix>(belay_mlp_errors, stream.raw(), &c_mlp, weights.raw(), inputs.raw(), targets.raw(),
                              detail::raw(loss));
}

// `weights` is one row, or one column.
inline Matrix predict(const Stream& stream, const Mlp& mlp, MatrixView weights, MatrixView inputs) {
  const belay_mlp c_mlp = mlp.raw();
  return detail::make<Matrix>(belay_mlp_predict, stream.raw(), &c_mlp, weights.raw(), inputs.raw());
}

// Row i of the result comes from row i of `weights`, applied to row i of `inputs`. `inputs` may also be a single row
// that all of them share.
inline Matrix step(const Stream& stream, const Mlp& mlp, MatrixView weights, MatrixView inputs) {
  const belay_mlp c_mlp = mlp.raw();
  return detail::make<Matrix>(belay_mlp_step, stream.raw(), &c_mlp, weights.raw(), inputs.raw());
}

inline void step_into(const Stream& stream, MatrixView target, const Mlp& mlp, MatrixView weights, MatrixView inputs) {
  const belay_mlp c_mlp = mlp.raw();
  check(belay_mlp_step_into(stream.raw(), target.raw(), &c_mlp, weights.raw(), inputs.raw()));
}

struct LoadedMlp {
  Mlp mlp;
  Matrix weights;  // one row
};

inline LoadedMlp load_mlp(const Stream& stream, const std::filesystem::path& path) {
  std::vector<belay_layer> layers(BELAY_MAX_LAYERS);
  belay_mlp mlp = BELAY_MLP_INIT;
  auto weights = detail::make<Matrix>(belay_mlp_load, stream.raw(), detail::path_text(path).c_str(), layers.data(),
                                      layers.size(), &mlp);
  return {Mlp(mlp), std::move(weights)};
}

}  // namespace belay::inline v1

#endif
