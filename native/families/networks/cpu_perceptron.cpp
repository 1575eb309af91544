// A SIMD lane takes a row. A task takes a chunk of rows and a run of weight vectors, so that each block of rows is
// turned into lanes once and then scored many times while it is in the cache.
#include "families/networks/cpu_perceptron.h"

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "families/networks/lanes.h"

namespace belay::networks {
namespace {

constexpr uint64_t kMaxVectorsPerTask = 32;

class SmallTask {
 public:
  SmallTask(const kernels::SmallPass& pass, uint64_t first_vector, uint64_t vectors)
      : pass_(pass),
        layers_(std::span(pass.layers).first(pass.layer_count)),
        weight_count_(layers_.back().end_weight()),
        first_vector_(first_vector),
        weights_(vectors * weight_count_),
        sums_(vectors),
        blocks_(std::make_unique_for_overwrite<Blocks>()) {
    for (uint64_t vector = 0; vector < vectors; ++vector) {
      for (uint64_t weight = 0; weight < weight_count_; ++weight) {
        weights_[vector * weight_count_ + weight] = pass.weights(first_vector + vector, weight);
      }
    }
  }

  void run(uint64_t chunk) {
    const uint64_t end = std::min(pass_.rows, (chunk + 1) * kernels::kSmallChunkRows);
    for (uint64_t first = chunk * kernels::kSmallChunkRows; first < end; first += kBlockRows) {
      const uint64_t rows = std::min<uint64_t>(kBlockRows, end - first);
      turn(blocks_->inputs, pass_.inputs, layers_.front().inputs, first, rows);
      if (pass_.outputs != nullptr) {
        predict(first, rows);
      } else {
        score(first, rows);
      }
    }
    for (uint64_t vector = 0; pass_.sums != nullptr && vector < sums_.size(); ++vector) {
      pass_.sums[(first_vector_ + vector) * pass_.chunks + chunk] = sums_[vector];
    }
  }

 private:
  struct Blocks {
    ValueBlock inputs;
    ValueBlock targets;
    std::array<ValueBlock, 2> layers;
  };

  static void turn(ValueBlock& block, kernels::Strided<const float> matrix, uint64_t columns, uint64_t first,
                   uint64_t rows) {
    for (uint64_t column = 0; column < columns; ++column) {
      for (uint64_t row = 0; row < kBlockRows; ++row) {
        block.values[column * kBlockRows + row] = row < rows ? matrix(first + row, column) : 0;
      }
    }
  }

  const float* forward(uint64_t vector) {
    const float* values = std::begin(blocks_->inputs.values);
    for (size_t index = 0; index < layers_.size(); ++index) {
      float* const next = std::begin(blocks_->layers[index % 2].values);
      functions_.apply_layer(layers_[index], &weights_[vector * weight_count_], values, next);
      values = next;
    }
    return values;
  }

  void predict(uint64_t first, uint64_t rows) {
    const uint64_t outputs = layers_.back().neurons;
    const float* const values = forward(0);
    for (uint64_t index = 0; index < rows * outputs; ++index) {
      pass_.outputs[first * outputs + index] = values[index % outputs * kBlockRows + index / outputs];
    }
  }

  void score(uint64_t first, uint64_t rows) {
    const uint64_t outputs = layers_.back().neurons;
    turn(blocks_->targets, pass_.targets, outputs, first, rows);
    for (uint64_t vector = 0; vector < sums_.size(); ++vector) {
      sums_[vector] += static_cast<double>(
          functions_.squared_differences(forward(vector), std::begin(blocks_->targets.values), outputs, rows));
    }
  }

  const LaneFunctions& functions_ = lane_functions();
  const kernels::SmallPass& pass_;
  std::span<const kernels::DenseLayer> layers_;
  uint64_t weight_count_;
  uint64_t first_vector_;
  std::vector<float> weights_;
  std::vector<double> sums_;
  std::unique_ptr<Blocks> blocks_;
};

}  // namespace

void run_on_cpu(ThreadPool& threads, const SmallJob& job) {
  constexpr uint64_t kTasksPerThread = 4;
  const uint64_t chunks = job.pass.chunks;
  const uint64_t per_task =
      std::min(divide_up(job.vectors * chunks, kTasksPerThread * threads.threads()), kMaxVectorsPerTask);
  threads.for_each(divide_up(job.vectors, per_task) * chunks, [&](size_t task) {
    const uint64_t first = task / chunks * per_task;
    SmallTask(job.pass, first, std::min(per_task, job.vectors - first)).run(task % chunks);
  });
}

}  // namespace belay::networks
