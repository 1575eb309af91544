#include "reference/perceptron.h"

#include <cmath>
#include <utility>

namespace belay::reference {

double Layer::activate(double sum) const {
  switch (activation) {
    case Activation::kRelu:
      return sum < 0 ? 0 : sum;  // so that NaN stays NaN
    case Activation::kSigmoid:
      return 1 / (1 + std::exp(-sum));
    case Activation::kTanh:
      return std::tanh(sum);
    case Activation::kBipolarSigmoid:
      return 2 / (1 + std::exp(-slope * sum)) - 1;
    case Activation::kLinear:
      break;
  }
  return sum;
}

size_t Perceptron::weight_count() const {
  size_t count = 0;
  size_t width = inputs;
  for (const Layer& layer : layers) {
    count += layer.neurons * (width + (layer.biased ? 1 : 0));
    width = layer.neurons;
  }
  return count;
}

Matrix Perceptron::predict(std::span<const double> weights, const Matrix& examples) const {
  Matrix values = examples;
  size_t next_weight = 0;
  for (const Layer& layer : layers) {
    Matrix results(values.rows(), layer.neurons);
    for (size_t neuron = 0; neuron < layer.neurons; ++neuron) {
      const std::span own = weights.subspan(next_weight, values.columns() + (layer.biased ? 1 : 0));
      next_weight += own.size();
      for (size_t row = 0; row < values.rows(); ++row) {
        double sum = layer.biased ? own.back() : 0;
        for (size_t input = 0; input < values.columns(); ++input) {
          sum += own[input] * values(row, input);
        }
        results(row, neuron) = layer.activate(sum);
      }
    }
    values = std::move(results);
  }
  return values;
}

double sum_of_squared_differences(const Matrix& a, const Matrix& b) {
  const Matrix differences = weighted_sum(1, a, -1, b);
  double sum = 0;
  for (const double difference : differences.values()) {
    sum += difference * difference;
  }
  return sum;
}

}  // namespace belay::reference
