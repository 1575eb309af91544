// Multi-layer perceptrons in double precision, one neuron and one example at a time.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "reference/matrix.h"

namespace belay::reference {

enum class Activation { kLinear, kRelu, kSigmoid, kTanh, kBipolarSigmoid };

struct Layer {
  size_t neurons;
  Activation activation;
  bool biased = true;
  double slope = 0;  // the bipolar sigmoid's

  double activate(double sum) const;
};

struct Perceptron {
  size_t inputs;
  std::vector<Layer> layers;

  size_t outputs() const { return layers.back().neurons; }
  size_t weight_count() const;

  // A row of outputs for each row of `examples`.
  Matrix predict(std::span<const double> weights, const Matrix& examples) const;
};

double sum_of_squared_differences(const Matrix& a, const Matrix& b);

}  // namespace belay::reference
