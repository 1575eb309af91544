#include "reference/gated_network.h"

#include <cmath>
#include <optional>
#include <utility>

namespace belay::reference {
namespace {

using enum Axis;

struct Member {
  Matrix GatedNetwork::* values;
  Axis rows;
  Axis columns;
  size_t gates = 1;  // how many times the rows repeat
};

// In the order of the flat vector.
std::vector<Member> weights_of(Cell kind) {
  if (kind == Cell::kSummedGate) {
    return {{&GatedNetwork::u_out, kNeurons, kInputs},    {&GatedNetwork::u_in, kNeurons, kInputs},
            {&GatedNetwork::u_change, kNeurons, kInputs}, {&GatedNetwork::w_out, kNeurons, kNeurons},
            {&GatedNetwork::w_in, kNeurons, kNeurons},    {&GatedNetwork::w_change, kNeurons, kNeurons},
            {&GatedNetwork::readout, kOutputs, kNeurons}};
  }
  const size_t gates = kind == Cell::kLstm ? 4 : 3;
  return {{&GatedNetwork::weight_ih, kNeurons, kInputs, gates}, {&GatedNetwork::weight_hh, kNeurons, kNeurons, gates},
          {&GatedNetwork::bias_ih, kNeurons, kNone, gates},     {&GatedNetwork::bias_hh, kNeurons, kNone, gates},
          {&GatedNetwork::readout, kOutputs, kNeurons},         {&GatedNetwork::readout_bias, kOutputs, kNone}};
}

std::vector<Member> state_of(Cell kind) {
  if (kind == Cell::kGru) {
    return {{&GatedNetwork::hidden, kNeurons, kNone}};
  }
  return {{&GatedNetwork::hidden, kNeurons, kNone}, {&GatedNetwork::cell, kNeurons, kNone}};
}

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

Matrix affine(const Matrix& weights, const Matrix& vector, const Matrix& bias) {
  return weighted_sum(1, product_of(weights, vector), 1, bias);
}

void step_summed_gate(GatedNetwork& net, const Matrix& input) {
  const Matrix out = gate_of(net.w_out, net.hidden, net.u_out, input);
  const Matrix in = gate_of(net.w_in, net.hidden, net.u_in, input);
  const Matrix change = gate_of(net.w_change, net.hidden, net.u_change, input);
  for (size_t n = 0; n < net.neurons(); ++n) {
    net.cell(n, 0) += in(n, 0) * change(n, 0);
    net.hidden(n, 0) = out(n, 0) * logistic(net.cell(n, 0));
  }
}

void step_lstm(GatedNetwork& net, const Matrix& input) {
  const Matrix sums =
      weighted_sum(1, affine(net.weight_ih, input, net.bias_ih), 1, affine(net.weight_hh, net.hidden, net.bias_hh));
  const size_t count = net.neurons();
  for (size_t n = 0; n < count; ++n) {
    const double in = logistic(sums(n, 0));
    const double forget = logistic(sums(count + n, 0));
    const double candidate = std::tanh(sums(2 * count + n, 0));
    const double out = logistic(sums(3 * count + n, 0));
    net.cell(n, 0) = forget * net.cell(n, 0) + in * candidate;
    net.hidden(n, 0) = out * std::tanh(net.cell(n, 0));
  }
}

void step_gru(GatedNetwork& net, const Matrix& input) {
  const Matrix from_input = affine(net.weight_ih, input, net.bias_ih);
  const Matrix from_state = affine(net.weight_hh, net.hidden, net.bias_hh);
  const size_t count = net.neurons();
  for (size_t n = 0; n < count; ++n) {
    const double reset = logistic(from_input(n, 0) + from_state(n, 0));
    const double update = logistic(from_input(count + n, 0) + from_state(count + n, 0));
    const double candidate = std::tanh(from_input(2 * count + n, 0) + reset * from_state(2 * count + n, 0));
    net.hidden(n, 0) = (1 - update) * candidate + update * net.hidden(n, 0);
  }
}

// For each position along an axis of the child, the parent's position that it comes from, if any.
using Origins = std::vector<std::optional<size_t>>;

Origins unchanged(size_t count) {
  Origins origins;
  for (size_t position = 0; position < count; ++position) {
    origins.emplace_back(position);
  }
  return origins;
}

GatedNetwork rearranged(const GatedNetwork& parent, Axis changed, const Origins& origins, double new_weight) {
  const auto along = [&](Axis axis) { return axis == changed ? origins : unchanged(parent.extent(axis)); };
  GatedNetwork child(along(kNeurons).size(), along(kInputs).size(), along(kOutputs).size(), parent.kind);

  const auto inherit = [&](const Member& member, double new_value) {
    const Origins rows = along(member.rows);
    const Origins columns = along(member.columns);
    Matrix& values = child.*member.values;
    for (size_t i = 0; i < values.rows(); ++i) {
      const size_t first_of_gate = i / rows.size() * parent.extent(member.rows);
      const std::optional<size_t> row = rows[i % rows.size()];
      for (size_t j = 0; j < values.columns(); ++j) {
        const std::optional<size_t> column = columns[j];
        values(i, j) = row && column ? (parent.*member.values)(first_of_gate + *row, *column) : new_value;
      }
    }
  };
  for (const Member& member : weights_of(parent.kind)) {
    inherit(member, new_weight);
  }
  for (const Member& member : state_of(parent.kind)) {
    inherit(member, 0);
  }
  return child;
}

}  // namespace

double logistic(double x) { return 1 / (1 + std::exp(-x)); }

GatedNetwork::GatedNetwork(size_t neurons, size_t inputs, size_t outputs, Cell of_kind) : kind(of_kind) {
  const size_t extents[] = {1, neurons, inputs, outputs};
  for (const std::vector<Member>& members : {weights_of(kind), state_of(kind)}) {
    for (const Member& member : members) {
      this->*member.values = Matrix(member.gates * extents[static_cast<size_t>(member.rows)],
                                    extents[static_cast<size_t>(member.columns)]);
    }
  }
}

size_t GatedNetwork::extent(Axis axis) const {
  const size_t extents[] = {1, neurons(), inputs(), outputs()};
  return extents[static_cast<size_t>(axis)];
}

Matrix GatedNetwork::step(const Matrix& input) {
  if (kind == Cell::kSummedGate) {
    step_summed_gate(*this, input);
    return product_of(readout, hidden);
  }
  (kind == Cell::kLstm ? step_lstm : step_gru)(*this, input);
  return affine(readout, hidden, readout_bias);
}

Matrix GatedNetwork::run(const Matrix& sequence) {
  Matrix results(sequence.rows(), outputs());
  for (size_t t = 0; t < sequence.rows(); ++t) {
    results.paste(t, 0, step(sequence.sliced({t, 1, 0, inputs()}).transposed()).transposed());
  }
  return results;
}

void GatedNetwork::reset() {
  for (const Member& member : state_of(kind)) {
    this->*member.values = Matrix(neurons(), 1);
  }
}

Matrix GatedNetwork::weights() const {
  std::vector<double> all;
  for (const Member& member : weights_of(kind)) {
    const std::vector<double>& values = (this->*member.values).values();
    all.insert(all.end(), values.begin(), values.end());
  }
  const size_t count = all.size();
  return {1, count, std::move(all)};
}

void GatedNetwork::set_weights(std::span<const double> values) {
  for (const Member& member : weights_of(kind)) {
    Matrix& matrix = this->*member.values;
    const std::span own = values.first(matrix.values().size());
    matrix = Matrix(matrix.rows(), matrix.columns(), {own.begin(), own.end()});
    values = values.subspan(own.size());
  }
}

GatedNetwork GatedNetwork::with_inserted(Axis axis, size_t index, double weight) const {
  Origins origins = unchanged(extent(axis));
  origins.insert(origins.begin() + static_cast<std::ptrdiff_t>(index), std::nullopt);
  return rearranged(*this, axis, origins, weight);
}

GatedNetwork GatedNetwork::with_removed(Axis axis, size_t index) const {
  Origins origins = unchanged(extent(axis));
  origins.erase(origins.begin() + static_cast<std::ptrdiff_t>(index));
  return rearranged(*this, axis, origins, 0);
}

}  // namespace belay::reference
