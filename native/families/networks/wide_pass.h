#pragma once

#include <span>
#include <vector>

#include "core/view.h"
#include "kernels/networks/perceptron.h"

namespace belay::networks {

// Takes a data set through a perceptron of any size as batched matrix products: a group of weight vectors at a time,
// and a fixed number of rows at a time, so that memory grows with neither.
//
// A product's rounding may depend on its operands' alignment, so each vector's weights and activations are laid out in
// padded matrices of their own, where its place in the group makes no difference.
class WidePass {
 public:
  WidePass(Work& work, std::span<const kernels::DenseLayer> layers, View inputs, uint64_t vectors);

  // The most weight vectors that one call takes.
  [[nodiscard]] uint64_t group_size() const { return group_size_; }

  // Each vector's sum of squared differences, in parts, as a row of f64.
  View sums(const View& weights, const View& targets);

  void predict(const View& outputs, const View& vector);

 private:
  // Calls take(first_row, stack) with each batch's outputs, stacked by vector.
  void forward(const View& weights, FunctionRef<void(uint64_t, const View&)> take);

  [[nodiscard]] View unpack(const View& weights, const kernels::DenseLayer& layer) const;

  Work& work_;
  std::span<const kernels::DenseLayer> layers_;
  View inputs_;
  uint64_t batch_rows_;
  uint64_t group_size_;
};

}  // namespace belay::networks
