#include <algorithm>
#include <array>

#include "networks/dot.h"
#include "networks/engine.h"

namespace belay::networks {
namespace {

// Less than this is not worth waking a thread for.
constexpr uint64_t kWeightsPerPiece = uint64_t{1} << 18;

void run_step(ThreadPool& threads, const kernels::StepArguments& step) {
  const auto dot = dot_functions().dot;
  const kernels::SummedGateLayout& layout = step.layout;
  const uint64_t neurons = layout.neurons;
  float* const hidden = step.network + kernels::SummedGateLayout::hidden_state();
  float* const next_hidden = step.network + layout.next_hidden_state();

  const uint64_t neuron_grain = divide_up(kWeightsPerPiece, kernels::kSummedGates * (neurons + layout.inputs));
  threads.for_each_piece(neurons, neuron_grain, [&](size_t first, size_t count) {
    for (size_t neuron = first; neuron < first + count; ++neuron) {
      std::array<float, kernels::kSummedGates> gates{};
      for (uint32_t gate = 0; gate < gates.size(); ++gate) {
        gates[gate] = kernels::summed_gate(
            dot(step.network + layout.recurrent_weights(gate) + neuron * neurons, hidden, neurons),
            dot(step.network + layout.input_weights(gate) + neuron * layout.inputs, step.input, layout.inputs));
      }
      next_hidden[neuron] = kernels::advance_summed_gate(gates.data(), step.network[layout.cell_state() + neuron]);
    }
  });
  std::copy_n(next_hidden, neurons, hidden);

  threads.for_each_piece(layout.outputs, divide_up(kWeightsPerPiece, neurons), [&](size_t first, size_t count) {
    for (size_t output = first; output < first + count; ++output) {
      step.output[output] = dot(step.network + layout.readout() + output * neurons, hidden, neurons);
    }
  });
}

class CpuEngine final : public Engine {
 public:
  Ticket step(Stream& stream, const Step& step) const override {
    return stream.submit(step.accesses(), [&](Queue&) { run_step(stream.context().threads(), step.arguments()); });
  }
};

}  // namespace

const Engine& cpu_engine() { return immortal<CpuEngine>(); }

}  // namespace belay::networks
