// The summed-gate cell as it is written with cuBLAS and a vector library: 17 allocations, and for each step 7 SGEMMs
// and 34 launches, of which each of the 7 sigmoids takes 4.
#pragma once

#include <vector>

#include "support/cuda.h"
#include "support/host_network.h"
#include "support/kernels.h"

namespace baselines {

// What one thread needs to issue the cell's operations.
class VectorOps {
 public:
  explicit VectorOps(const Kernels& kernels);

  const Stream& stream() const { return stream_; }

  void product(float* out, const float* matrix, const float* vector, int rows, int columns) const;
  void sigmoid(int count, float* out, const float* x) const;
  void add(int count, float* out, const float* x, const float* y) const;
  void multiply(int count, float* out, const float* x, const float* y) const;

 private:
  Stream stream_;
  Blas blas_;
  cudaKernel_t negate_;
  cudaKernel_t exponential_;
  cudaKernel_t add_one_;
  cudaKernel_t reciprocal_;
  cudaKernel_t add_;
  cudaKernel_t multiply_;
};

class UnfusedNetwork {
 public:
  // Allocates, and uploads the weights and the state.
  UnfusedNetwork(const VectorOps& ops, const HostNetwork& host);

  void write_state(const HostNetwork& host);

  // Uploads the input, and waits for the output.
  void step(std::vector<float>& output, const std::vector<float>& input);

 private:
  struct Gate {
    Gate(const Stream& stream, const HostNetwork::Gate& host, int neurons);

    DeviceArray<float> w;
    DeviceArray<float> u;
    DeviceArray<float> value;
    DeviceArray<float> scratch;
  };

  void evaluate(const Gate& gate) const;

  const VectorOps& ops_;
  NetworkShape shape_;
  Gate out_;
  Gate in_;
  Gate change_;
  DeviceArray<float> readout_;
  DeviceArray<float> hidden_;
  DeviceArray<float> cell_;
  DeviceArray<float> input_;
  DeviceArray<float> output_;
};

}  // namespace baselines
