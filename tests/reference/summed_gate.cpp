#include "reference/summed_gate.h"

#include <cmath>

namespace belay::reference {
namespace {

// s(w hidden) + s(u input)
Matrix gate_of(const Matrix& w, const Matrix& hidden, const Matrix& u, const Matrix& input) {
  const Matrix from_state = product_of(w, hidden);
  const Matrix from_input = product_of(u, input);
  Matrix gate(w.rows(), 1);
  for (size_t n = 0; n < gate.rows(); ++n) {
    gate(n, 0) = logistic(from_state(n, 0)) + logistic(from_input(n, 0));
  }
  return gate;
}

}  // namespace

double logistic(double x) { return 1 / (1 + std::exp(-x)); }

SummedGateNetwork::SummedGateNetwork(size_t neurons, size_t inputs, size_t outputs)
    : hidden(neurons, 1),
      cell(neurons, 1),
      readout(outputs, neurons),
      w_out(neurons, neurons),
      u_out(neurons, inputs),
      w_in(neurons, neurons),
      u_in(neurons, inputs),
      w_change(neurons, neurons),
      u_change(neurons, inputs) {}

Matrix SummedGateNetwork::step(const Matrix& input) {
  const Matrix out = gate_of(w_out, hidden, u_out, input);
  const Matrix in = gate_of(w_in, hidden, u_in, input);
  const Matrix change = gate_of(w_change, hidden, u_change, input);
  for (size_t n = 0; n < neurons(); ++n) {
    cell(n, 0) += in(n, 0) * change(n, 0);
    hidden(n, 0) = out(n, 0) * logistic(cell(n, 0));
  }
  return product_of(readout, hidden);
}

}  // namespace belay::reference
