// A random summed-gate network on the host, with one input and the output that its first step must give.
#pragma once

#include <vector>

#include "support/data.h"

namespace baselines {

struct NetworkShape {
  int neurons;
  int inputs;
  int outputs;
};

// Matrices are column-major.
struct HostNetwork {
  struct Gate {
    std::vector<float> w;  // neurons x neurons
    std::vector<float> u;  // neurons x inputs
  };

  HostNetwork(Random& random, NetworkShape sizes);

  void require_first_output(const std::vector<float>& output) const;

  NetworkShape shape;
  Gate out;
  Gate in;
  Gate change;
  std::vector<float> readout;
  std::vector<float> hidden;
  std::vector<float> cell;
  std::vector<float> input;
  std::vector<double> first_output;
};

}  // namespace baselines
