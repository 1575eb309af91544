#pragma once

#include <functional>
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
  WidePass(Context& context, std::span<const kernels::DenseLayer> layers, View inputs, uint64_t vectors);

  // The most weight vectors that one call takes.
  [[nodiscard]] uint64_t group_size() const { return group_size_; }

  // Each vector's sum of squared differences, in parts, as a row of f64.
  [[nodiscard]] View sums(Work& work, const View& weights, const View& targets) const;

  void predict(Work& work, const View& outputs, const View& vector) const;

 private:
  // Is given each batch's first row and its outputs, stacked by vector.
  using Take = std::function<void(Work&, uint64_t, const View&)>;

  // `accesses` are those of `take`, over all batches.
  void forward(Work& work, const View& weights, Accesses accesses, Take take) const;

  std::vector<kernels::DenseLayer> layers_;
  View inputs_;
  uint64_t batch_rows_;
  uint64_t group_size_;
};

}  // namespace belay::networks
