// A lone step, and any step of a large network, multiplies the weights where they lie and shares the neurons among
// threads. For a sequence a small network is first repacked, which makes its steps several times quicker.
#include "families/networks/cpu_networks.h"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "core/interruption.h"
#include "families/networks/lanes.h"

namespace belay::networks {
namespace {

using kernels::Cell;
using kernels::NetworkLayout;

// Less than this is not worth waking a thread for.
constexpr uint64_t kWeightsPerPiece = uint64_t{1} << 18;

// Beyond this, a network leaves a core's cache and is worth sharing among threads.
constexpr uint64_t kMaxPackedWeights = uint64_t{1} << 19;

float bias_at(const NetworkLayout& layout, const float* network, uint64_t offset) {
  return kernels::has_biases(layout.cell) ? network[offset] : 0;
}

template <Cell Kind>
void advance_in_place(const NetworkLayout& layout, float* network, const float* input, size_t neuron) {
  const auto dot = lane_functions().dot;
  const float* const hidden = network + layout.hidden_state();
  std::array<float, kernels::gates_of(Kind)> terms{};
  std::array<float, kernels::gates_of(Kind)> sums{};
  for (size_t gate = 0; gate < terms.size(); ++gate) {
    const uint64_t row = gate * layout.neurons + neuron;
    terms[gate] = kernels::input_term<Kind>(
        dot(network + NetworkLayout::input_weights() + row * layout.inputs, input, layout.inputs) +
        bias_at(layout, network, layout.input_bias() + row));
    sums[gate] = dot(network + layout.recurrent_weights() + row * layout.neurons, hidden, layout.neurons) +
                 bias_at(layout, network, layout.recurrent_bias() + row);
  }
  float& cell_state = network[layout.cell_state() + neuron];
  float memory = kernels::has_cell_state(Kind) ? cell_state : hidden[neuron];
  network[layout.next_hidden_state() + neuron] = kernels::advance_neuron<Kind>(terms.data(), sums.data(), memory);
  cell_state = memory;
}

// Returns the new h.
const float* step_in_place(ThreadPool& threads, const NetworkLayout& layout, float* network, const float* input) {
  constexpr std::array kAdvance{advance_in_place<Cell::kSummedGate>, advance_in_place<Cell::kLstm>,
                                advance_in_place<Cell::kGru>};
  const auto advance = kAdvance.at(static_cast<size_t>(layout.cell) - 1);
  const uint64_t grain = divide_up(kWeightsPerPiece, layout.input_bias() / layout.neurons);
  threads.for_each_piece(layout.neurons, grain, [&](size_t first, size_t count) {
    for (size_t neuron = first; neuron < first + count; ++neuron) {
      advance(layout, network, input, neuron);
    }
  });
  std::copy_n(network + layout.next_hidden_state(), layout.neurons, network + layout.hidden_state());
  return network + layout.hidden_state();
}

float read_out(const NetworkLayout& layout, const float* network, const float* hidden, uint64_t output) {
  return lane_functions().dot(network + layout.readout() + output * layout.neurons, hidden, layout.neurons) +
         bias_at(layout, network, layout.readout_bias() + output);
}

// See PackedStep.
class PackedNetwork {
 public:
  PackedNetwork(const NetworkLayout& layout, float* network)
      : layout_(layout),
        network_(network),
        gates_(kernels::gates_of(layout.cell)),
        columns_(size_t{layout.inputs} + layout.neurons + 2),
        panels_(divide_up(layout.neurons, kPanelNeurons) * columns_ * gates_),
        hidden_(round_up(layout.neurons, kPanelNeurons)),
        next_hidden_(hidden_.size()),
        memory_(hidden_.size()) {
    pack(0, layout.input_bias(), NetworkLayout::input_weights(), layout.inputs);
    pack(size_t{layout.inputs} + 1, layout.recurrent_bias(), layout.recurrent_weights(), layout.neurons);
    std::copy_n(network + layout.hidden_state(), layout.neurons, hidden_.begin());
    std::copy_n(network + (kernels::has_cell_state(layout.cell) ? layout.cell_state() : layout.hidden_state()),
                layout.neurons, memory_.begin());
  }

  // Returns the new h.
  const float* step(const float* input) {
    lane_functions().step_packed(
        {layout_, panels_.front().neurons.data(), input, hidden_.data(), next_hidden_.data(), memory_.data()});
    hidden_.swap(next_hidden_);
    return hidden_.data();
  }

  void store_state() const {
    std::copy_n(hidden_.begin(), layout_.neurons, network_ + layout_.hidden_state());
    std::copy_n(memory_.begin(), layout_.neurons, network_ + layout_.cell_state());
  }

 private:
  struct alignas(64) PanelLine {
    std::array<float, kPanelNeurons> neurons;
  };

  void pack(size_t first_column, uint64_t biases, uint64_t weights, size_t count) {
    for (size_t row = 0; row < layout_.gate_rows(); ++row) {
      const size_t neuron = row % layout_.neurons;
      const size_t first = (neuron / kPanelNeurons * columns_ + first_column) * gates_ + row / layout_.neurons;
      panels_[first].neurons[neuron % kPanelNeurons] = bias_at(layout_, network_, biases + row);
      for (size_t column = 0; column < count; ++column) {
        panels_[first + (column + 1) * gates_].neurons[neuron % kPanelNeurons] =
            network_[weights + row * count + column];
      }
    }
  }

  NetworkLayout layout_;
  float* network_;
  size_t gates_;
  size_t columns_;
  std::vector<PanelLine> panels_;
  std::vector<float> hidden_;
  std::vector<float> next_hidden_;
  std::vector<float> memory_;
};

void run_network(ThreadPool& threads, const CpuRun& run, uint64_t member) {
  const kernels::Sequence& sequence = run.sequence;
  const NetworkLayout layout = run.members.layout(member);
  float* const network = run.members.floats(member);

  const uint64_t steps_per_check = std::bit_ceil(divide_up(kWeightsPerPiece, layout.weight_count()));
  const auto run_with = [&](const auto& step) {
    double error = 0;
    for (uint64_t time = 0; time < sequence.steps; ++time) {
      if (((time + 1) & (steps_per_check - 1)) == 0) {
        Interruption::check();
      }
      const float* const hidden = step(sequence.input(member, time));
      for (uint32_t output = 0; output < sequence.deliveries(layout.outputs); ++output) {
        error += sequence.deliver(member, time, output,
                                  output < layout.outputs ? read_out(layout, network, hidden, output) : 0);
      }
    }
    if (sequence.errors != nullptr) {
      sequence.errors[member] = static_cast<float>(error);
    }
  };
  if (run.is_lone_step || layout.input_bias() > kMaxPackedWeights) {
    run_with([&](const float* input) { return step_in_place(threads, layout, network, input); });
  } else {
    PackedNetwork packed(layout, network);
    run_with([&](const float* input) { return packed.step(input); });
    packed.store_state();
  }
}

// The networks' states as they were. A run may be interrupted, or find no memory to repack a network, after others
// have advanced.
class SavedStates {
 public:
  explicit SavedStates(const CpuRun& run) : run_(run) {
    for (const uint32_t member : run_.order) {
      const std::span state = state_of(member);
      floats_.insert(floats_.end(), state.begin(), state.end());
    }
  }

  void restore() const {
    const float* saved = floats_.data();
    for (const uint32_t member : run_.order) {
      const std::span state = state_of(member);
      std::copy_n(saved, state.size(), state.begin());
      saved += state.size();
    }
  }

 private:
  [[nodiscard]] std::span<float> state_of(uint64_t member) const {
    const NetworkLayout layout = run_.members.layout(member);
    return std::span(run_.members.floats(member), layout.size()).subspan(layout.hidden_state());
  }

  const CpuRun& run_;
  std::vector<float> floats_;
};

void run_networks(ThreadPool& threads, const CpuRun& run) {
  const uint64_t grain = divide_up(kWeightsPerPiece / run.sequence.steps + 1, run.most_weights);
  threads.for_each_piece(run.order.size(), grain, [&](size_t first, size_t count) {
    for (const uint32_t member : run.order.subspan(first, count)) {
      run_network(threads, run, member);
    }
  });
}

}  // namespace

void step_on_cpu(ThreadPool& threads, const kernels::StepArguments& step) {
  const NetworkLayout& layout = step.layout;
  const float* const hidden = step_in_place(threads, layout, step.network, step.input);
  threads.for_each_piece(layout.outputs, divide_up(kWeightsPerPiece, layout.neurons), [&](size_t first, size_t count) {
    for (size_t output = first; output < first + count; ++output) {
      step.output[output] = read_out(layout, step.network, hidden, output);
    }
  });
}

void run_on_cpu(ThreadPool& threads, const CpuRun& run) {
  if (run.is_lone_step) {
    const Interruption::Redirect uninterrupted(nullptr);  // it reads each weight once, and saves no state to go back to
    run_networks(threads, run);
    return;
  }
  const SavedStates before(run);
  try {
    run_networks(threads, run);
  } catch (...) {
    before.restore();
    throw;
  }
}

}  // namespace belay::networks
