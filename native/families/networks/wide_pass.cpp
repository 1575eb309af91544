#include "families/networks/wide_pass.h"

#include <algorithm>
#include <array>

#include "backends/tasks.h"
#include "families/matrices/copy.h"
#include "families/matrices/matmul.h"
#include "kernels/networks/perceptron_tasks.h"

namespace belay::networks {
namespace {

using kernels::DenseLayer;
using matrices::Batch;

constexpr uint64_t kBatchRows = 1024;
constexpr uint64_t kMaxGroupBytes = 256 * kMiB;

// Keeps every matrix of a stack aligned to 64 bytes.
uint64_t padded_neurons(const DenseLayer& layer) { return round_up(layer.neurons, 16); }

uint64_t widest_of(std::span<const DenseLayer> layers) {
  return padded_neurons(std::ranges::max(layers, {}, &DenseLayer::neurons));
}

uint64_t bytes_per_vector(std::span<const DenseLayer> layers, uint64_t batch_rows) {
  uint64_t weights = 0;
  for (const DenseLayer& layer : layers) {
    weights += padded_neurons(layer) * layer.inputs;
  }
  return (weights + 2 * batch_rows * widest_of(layers)) * sizeof(float) + batch_rows * sizeof(double);
}

View temporary_floats(Work& work, uint64_t rows, uint64_t columns) {
  return View::temporary(work, ElementType(BELAY_F32), rows, columns);
}

View unpack(Work& work, const View& weights, const DenseLayer& layer) {
  const uint64_t neurons = padded_neurons(layer);
  View stack = temporary_floats(work, weights.rows() * neurons, layer.inputs);
  tasks::run(work, kernels::UnpackLayer{weights.strided<const float>(), layer, stack.data<float>(), neurons},
             {weights.rows(), neurons * layer.inputs}, {weights.read(), stack.overwrite()});
  return stack;
}

}  // namespace

WidePass::WidePass(Context& context, std::span<const DenseLayer> layers, View inputs, uint64_t vectors)
    : layers_(layers.begin(), layers.end()),
      inputs_(std::move(inputs)),
      batch_rows_(std::min(kBatchRows, inputs_.rows())),
      group_size_(std::clamp<uint64_t>(
          std::min(kMaxGroupBytes, context.device_pool().limit_bytes() / 8) / bytes_per_vector(layers, batch_rows_), 1,
          vectors)) {}

View WidePass::sums(Work& work, const View& weights, const View& targets) const {
  View sums = View::temporary(work, ElementType(BELAY_F64), weights.rows(), batch_rows_);
  work.zero(sums.allocation(), sums.byte_range());
  forward(work, weights, {targets.read()}, [sums, targets](Work& step, uint64_t first_row, const View& stack) {
    const View own = targets.slice_rows(first_row, stack.rows() / sums.rows());
    tasks::run(step,
               kernels::AddSquares{stack.strided<const float>(), own.strided<const float>(), own.rows(), own.columns(),
                                   sums.strided<double>()},
               {sums.rows(), own.rows()}, {stack.read(), own.read(), sums.update()});
  });
  return sums;
}

void WidePass::predict(Work& work, const View& outputs, const View& vector) const {
  forward(work, vector, {outputs.overwrite()}, [outputs](Work& step, uint64_t first_row, const View& stack) {
    matrices::copy(step, outputs.slice_rows(first_row, stack.rows()), stack);
  });
}

void WidePass::forward(Work& work, const View& weights, Accesses accesses, Take take) const {
  const uint64_t vectors = weights.rows();
  std::vector<Batch> unpacked;
  unpacked.reserve(layers_.size());
  for (const DenseLayer& layer : layers_) {
    unpacked.emplace_back(unpack(work, weights, layer), vectors, true);
  }

  // Each layer reads the one before, so two take turns.
  const uint64_t most_values = vectors * batch_rows_ * widest_of(layers_);
  const std::array buffers{temporary_floats(work, 1, most_values),
                           temporary_floats(work, 1, layers_.size() > 1 ? most_values : 0)};
  const auto add_batch = [*this, weights, vectors, unpacked, buffers, take = std::move(take)](Work& step,
                                                                                              uint64_t batch) {
    const uint64_t first = batch * batch_rows_;
    const uint64_t rows = std::min(batch_rows_, inputs_.rows() - first);
    Batch values(inputs_.slice_rows(first, rows));
    for (size_t index = 0; index < layers_.size(); ++index) {
      const DenseLayer& layer = layers_[index];
      const View products = buffers.at(index % 2)
                                .slice_columns(0, vectors * rows * padded_neurons(layer))
                                .reshaped(vectors * rows, padded_neurons(layer));
      matrices::matmul_into(step, Batch(products, vectors, false), values, unpacked[index], {});
      tasks::run(step, kernels::ActivateLayer{weights.strided<const float>(), layer, products.strided<float>(), rows},
                 {vectors, rows * layer.neurons}, {weights.read(), products.update()});
      values = Batch(products.slice_columns(0, layer.neurons), vectors, false);
    }
    take(step, first, values.stack());
  };
  work.declare(inputs_.read());
  work.add_steps(divide_up(inputs_.rows(), batch_rows_), accesses, add_batch);
}

}  // namespace belay::networks
