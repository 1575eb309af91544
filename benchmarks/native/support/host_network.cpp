#include "support/host_network.h"

#include <cmath>
#include <cstddef>

namespace baselines {
namespace {

// Far above float's rounding over 800 inputs and 100 neurons, and far below the effect of one wrong gate.
constexpr double kTolerance = 1e-3;

std::vector<float> random_matrix(Random& random, int rows, int columns) {
  return uniform<float>(random, static_cast<std::size_t>(rows) * static_cast<std::size_t>(columns));
}

HostNetwork::Gate random_gate(Random& random, NetworkShape shape) {
  return {random_matrix(random, shape.neurons, shape.neurons), random_matrix(random, shape.neurons, shape.inputs)};
}

double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

std::vector<double> reference_gate(const HostNetwork& network, const HostNetwork::Gate& gate) {
  std::vector<double> values = times(gate.w, network.hidden);
  std::ranges::transform(values, times(gate.u, network.input), values.begin(),
                         [](double recurrent, double fed) { return sigmoid(recurrent) + sigmoid(fed); });
  return values;
}

std::vector<double> reference_step(const HostNetwork& network) {
  const std::vector<double> out = reference_gate(network, network.out);
  const std::vector<double> in = reference_gate(network, network.in);
  const std::vector<double> change = reference_gate(network, network.change);
  std::vector<double> hidden(out.size());
  for (std::size_t i = 0; i < hidden.size(); ++i) {
    hidden[i] = out[i] * sigmoid(static_cast<double>(network.cell[i]) + in[i] * change[i]);
  }
  return times(network.readout, hidden);
}

}  // namespace

HostNetwork::HostNetwork(Random& random, NetworkShape sizes)
    : shape(sizes),
      out(random_gate(random, shape)),
      in(random_gate(random, shape)),
      change(random_gate(random, shape)),
      readout(random_matrix(random, shape.outputs, shape.neurons)),
      hidden(random_matrix(random, shape.neurons, 1)),
      cell(random_matrix(random, shape.neurons, 1)),
      input(random_matrix(random, shape.inputs, 1)),
      first_output(reference_step(*this)) {}

void HostNetwork::require_first_output(const std::vector<float>& output) const {
  require_close("output", output, first_output, kTolerance);
}

}  // namespace baselines
