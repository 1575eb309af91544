// A SIMD lane takes a row. A task takes a chunk of rows and a run of weight vectors, so that each block of rows is
// turned into lanes once and then scored many times while it is in the cache.
#include "families/networks/cpu_perceptron.h"

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "core/interruption.h"
#include "core/thread_pool.h"
#include "families/networks/lanes.h"

namespace belay::networks {
namespace {

using kernels::DenseLayer;
using kernels::Strided;

// Each thread holds up to four blocks of this many neurons, of 4 MiB each, however few rows there are.
constexpr uint32_t kMaxFusedWidth = 16384;

constexpr uint64_t kMaxVectorsPerTask = 32;
constexpr uint64_t kMaxWeightsPerTask = uint64_t{1} << 20;  // unless one vector has more

// Squared differences are summed in f32 over a block's rows and this many outputs, and beyond that in f64.
constexpr uint64_t kOutputsPerShortSum = 64;

// The order of additions follows from the chunks, so they depend on the shapes alone. A large perceptron has shorter
// ones, so that threads can share even one weight vector, but only so many, since each needs a sum.
uint64_t chunk_rows_for(uint64_t weights, uint64_t rows) {
  constexpr uint64_t kMultipliesPerChunk = uint64_t{1} << 25;
  constexpr uint64_t kEnoughChunks = 256;
  const uint64_t wanted = std::max(kMultipliesPerChunk / weights, divide_up(rows, kEnoughChunks));
  return std::min(round_up(wanted, kBlockRows), kernels::kSmallChunkRows);
}

// A FusedPass that refers to nothing but device memory.
struct CpuPass {
  explicit CpuPass(const FusedPass& pass)
      : layers(pass.layers.begin(), pass.layers.end()),
        weights(pass.weights.strided<const float>()),
        inputs(pass.inputs.strided<const float>()),
        vectors(pass.weights.rows()),
        rows(pass.inputs.rows()),
        chunk_rows(chunk_rows_for(weight_count(), rows)) {}

  [[nodiscard]] uint64_t weight_count() const { return layers.back().end_weight(); }
  [[nodiscard]] uint64_t chunks() const { return divide_up(rows, chunk_rows); }

  std::vector<DenseLayer> layers;
  Strided<const float> weights;
  Strided<const float> inputs;
  uint64_t vectors;
  uint64_t rows;
  uint64_t chunk_rows;

  // Either the targets and a sum for each vector and chunk, or the one vector's contiguous outputs.
  Strided<const float> targets{};
  double* sums = nullptr;
  float* outputs = nullptr;
};

// The values of kBlockRows rows, as [neuron][row].
class ValueBlock {
 public:
  explicit ValueBlock(uint64_t neurons) : neurons_(neurons), lines_(std::make_unique_for_overwrite<Line[]>(neurons)) {}

  [[nodiscard]] float* data() const { return reinterpret_cast<float*>(lines_.get()); }

  // Rows beyond `rows` are zeros.
  void load(Strided<const float> matrix, uint64_t first, uint64_t rows) {
    for (uint64_t neuron = 0; neuron < neurons_; ++neuron) {
      for (uint64_t row = 0; row < kBlockRows; ++row) {
        lines_[neuron].rows[row] = row < rows ? matrix(first + row, neuron) : 0;
      }
    }
  }

 private:
  struct alignas(64) Line {
    std::array<float, kBlockRows> rows;
  };

  uint64_t neurons_;
  std::unique_ptr<Line[]> lines_;
};

class FusedTask {
 public:
  FusedTask(const CpuPass& pass, uint64_t first_vector, uint64_t vectors)
      : pass_(pass),
        output_count_(pass.layers.back().neurons),
        first_vector_(first_vector),
        sums_(vectors),
        inputs_(pass.layers.front().inputs),
        targets_(pass.sums != nullptr ? output_count_ : 0),
        values_{ValueBlock(widest()), ValueBlock(widest())} {
    if (pass.weights.column_stride != 1) {
      gathered_weights_.resize(vectors * pass.weight_count());
      for (uint64_t vector = 0; vector < vectors; ++vector) {
        for (uint64_t weight = 0; weight < pass.weight_count(); ++weight) {
          gathered_weights_[vector * pass.weight_count() + weight] = pass.weights(first_vector + vector, weight);
        }
      }
    }
  }

  void run(uint64_t chunk) {
    const uint64_t end = std::min(pass_.rows, (chunk + 1) * pass_.chunk_rows);
    for (uint64_t first = chunk * pass_.chunk_rows; first < end; first += kBlockRows) {
      Interruption::check();
      const uint64_t rows = std::min<uint64_t>(kBlockRows, end - first);
      inputs_.load(pass_.inputs, first, rows);
      if (pass_.outputs != nullptr) {
        predict(first, rows);
      } else {
        score(first, rows);
      }
    }
    for (uint64_t vector = 0; pass_.sums != nullptr && vector < sums_.size(); ++vector) {
      pass_.sums[(first_vector_ + vector) * pass_.chunks() + chunk] = sums_[vector];
    }
  }

 private:
  [[nodiscard]] uint64_t widest() const { return std::ranges::max(pass_.layers, {}, &DenseLayer::neurons).neurons; }

  const float* forward(uint64_t vector) {
    const float* const weights = gathered_weights_.empty() ? &pass_.weights(first_vector_ + vector, 0)
                                                           : &gathered_weights_[vector * pass_.weight_count()];
    const float* values = inputs_.data();
    for (size_t index = 0; index < pass_.layers.size(); ++index) {
      float* const next = values_[index % 2].data();
      functions_.apply_layer(pass_.layers[index], weights, values, next);
      values = next;
    }
    return values;
  }

  void predict(uint64_t first, uint64_t rows) {
    const float* const values = forward(0);
    for (uint64_t row = 0; row < rows; ++row) {
      for (uint64_t output = 0; output < output_count_; ++output) {
        pass_.outputs[(first + row) * output_count_ + output] = values[output * kBlockRows + row];
      }
    }
  }

  void score(uint64_t first, uint64_t rows) {
    targets_.load(pass_.targets, first, rows);
    for (uint64_t vector = 0; vector < sums_.size(); ++vector) {
      const float* const values = forward(vector);
      for (uint64_t output = 0; output < output_count_; output += kOutputsPerShortSum) {
        sums_[vector] += static_cast<double>(
            functions_.squared_differences(values + output * kBlockRows, targets_.data() + output * kBlockRows,
                                           std::min(kOutputsPerShortSum, output_count_ - output), rows));
      }
    }
  }

  const LaneFunctions& functions_ = lane_functions();
  const CpuPass& pass_;
  uint64_t output_count_;
  uint64_t first_vector_;
  std::vector<float> gathered_weights_;  // empty if they are contiguous where they lie
  std::vector<double> sums_;
  ValueBlock inputs_;
  ValueBlock targets_;
  std::array<ValueBlock, 2> values_;  // each layer reads the one before, so two take turns
};

void run_tasks(ThreadPool& threads, const CpuPass& pass) {
  constexpr uint64_t kTasksPerThread = 4;
  const uint64_t chunks = pass.chunks();
  const uint64_t per_task = std::min({divide_up(pass.vectors * chunks, kTasksPerThread * threads.threads()),
                                      divide_up(kMaxWeightsPerTask, pass.weight_count()), kMaxVectorsPerTask});
  threads.for_each(divide_up(pass.vectors, per_task) * chunks, [&](size_t task) {
    const uint64_t first = task / chunks * per_task;
    FusedTask(pass, first, std::min(per_task, pass.vectors - first)).run(task % chunks);
  });
}

}  // namespace

bool can_fuse_on_cpu(std::span<const DenseLayer> layers) {
  return std::ranges::all_of(
      layers, [](const DenseLayer& layer) { return std::max(layer.inputs, layer.neurons) <= kMaxFusedWidth; });
}

View sum_squares_on_cpu(Work& work, const FusedPass& pass, const View& targets) {
  CpuPass own(pass);
  View sums = View::temporary(work, ElementType(BELAY_F64), own.vectors, own.chunks());
  own.targets = targets.strided<const float>();
  own.sums = sums.data<double>();
  work.add({pass.weights.read(), pass.inputs.read(), targets.read(), sums.overwrite()},
           commands::HostLoop{[own](ThreadPool& threads) { run_tasks(threads, own); }});
  return sums;
}

void predict_on_cpu(Work& work, const View& outputs, const FusedPass& pass) {
  CpuPass own(pass);
  own.outputs = outputs.data<float>();
  work.add({pass.weights.read(), pass.inputs.read(), outputs.overwrite()},
           commands::HostLoop{[own](ThreadPool& threads) { run_tasks(threads, own); }});
}

}  // namespace belay::networks
