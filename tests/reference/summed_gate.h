// The summed-gate cell in double precision, one equation to a line.
#pragma once

#include <cstddef>

#include "reference/matrix.h"

namespace belay::reference {

double logistic(double x);

// Vectors are matrices of one column.
struct SummedGateNetwork {
  // Weights and state start as zeros.
  SummedGateNetwork(size_t neurons, size_t inputs, size_t outputs);

  size_t neurons() const { return hidden.rows(); }
  size_t inputs() const { return u_out.columns(); }
  size_t outputs() const { return readout.rows(); }

  // Advances the state and returns the output.
  Matrix step(const Matrix& input);

  Matrix hidden;
  Matrix cell;
  Matrix readout;
  Matrix w_out;
  Matrix u_out;
  Matrix w_in;
  Matrix u_in;
  Matrix w_change;
  Matrix u_change;
};

}  // namespace belay::reference
