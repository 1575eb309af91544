// The gated cells in double precision, one equation to a line.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "reference/matrix.h"

namespace belay::reference {

double logistic(double x);

enum class Cell { kSummedGate, kLstm, kGru };

// What the rows or the columns of a matrix stand for.
enum class Axis { kNone, kNeurons, kInputs, kOutputs };

// Vectors are matrices of one column. What the cell lacks is empty.
struct GatedNetwork {
  // Weights and state start as zeros.
  GatedNetwork(size_t neurons, size_t inputs, size_t outputs, Cell of_kind = Cell::kSummedGate);

  size_t neurons() const { return hidden.rows(); }
  size_t inputs() const { return kind == Cell::kSummedGate ? u_out.columns() : weight_ih.columns(); }
  size_t outputs() const { return readout.rows(); }
  size_t extent(Axis axis) const;

  // Advances the state and returns the output.
  Matrix step(const Matrix& input);

  // A step for each row, of which it reads the first columns. Returns a row for each step.
  Matrix run(const Matrix& sequence);

  void reset();

  // All weights as one row.
  Matrix weights() const;
  void set_weights(std::span<const double> values);

  // Every weight of the new neuron, input or output is `weight`, and its state is 0.
  GatedNetwork with_inserted(Axis axis, size_t index, double weight) const;
  GatedNetwork with_removed(Axis axis, size_t index) const;

  Cell kind;
  Matrix hidden;
  Matrix cell;
  Matrix readout;

  Matrix w_out;
  Matrix u_out;
  Matrix w_in;
  Matrix u_in;
  Matrix w_change;
  Matrix u_change;

  // The gates' rows lie one below the other.
  Matrix weight_ih;
  Matrix weight_hh;
  Matrix bias_ih;
  Matrix bias_hh;
  Matrix readout_bias;
};

}  // namespace belay::reference
