#include "support/unfused_network.h"

#include <cstddef>

namespace baselines {
namespace {

constexpr unsigned kBlockThreads = 128;

template <class... Operands>
void launch_over(const Stream& stream, cudaKernel_t kernel, int count, Operands... operands) {
  const unsigned blocks = (static_cast<unsigned>(count) + kBlockThreads - 1) / kBlockThreads;
  launch(stream, kernel, blocks, kBlockThreads, count, operands...);
}

}  // namespace

VectorOps::VectorOps(const Kernels& kernels)
    : blas_(stream_),
      negate_(kernels.find("negate")),
      exponential_(kernels.find("exponential")),
      add_one_(kernels.find("add_one")),
      reciprocal_(kernels.find("reciprocal")),
      add_(kernels.find("add")),
      multiply_(kernels.find("multiply")) {}

void VectorOps::product(float* out, const float* matrix, const float* vector, int rows, int columns) const {
  blas_.gemm(out, matrix, vector, rows, 1, columns);
}

void VectorOps::sigmoid(int count, float* out, const float* x) const {
  launch_over(stream_, negate_, count, out, x);
  launch_over(stream_, exponential_, count, out, out);
  launch_over(stream_, add_one_, count, out, out);
  launch_over(stream_, reciprocal_, count, out, out);
}

void VectorOps::add(int count, float* out, const float* x, const float* y) const {
  launch_over(stream_, add_, count, out, x, y);
}

void VectorOps::multiply(int count, float* out, const float* x, const float* y) const {
  launch_over(stream_, multiply_, count, out, x, y);
}

UnfusedNetwork::Gate::Gate(const Stream& stream, const HostNetwork::Gate& host, int neurons)
    : w(stream, host.w),
      u(stream, host.u),
      value(static_cast<std::size_t>(neurons)),
      scratch(static_cast<std::size_t>(neurons)) {}

UnfusedNetwork::UnfusedNetwork(const VectorOps& ops, const HostNetwork& host)
    : ops_(ops),
      shape_(host.shape),
      out_(ops.stream(), host.out, shape_.neurons),
      in_(ops.stream(), host.in, shape_.neurons),
      change_(ops.stream(), host.change, shape_.neurons),
      readout_(ops.stream(), host.readout),
      hidden_(ops.stream(), host.hidden),
      cell_(ops.stream(), host.cell),
      input_(static_cast<std::size_t>(shape_.inputs)),
      output_(static_cast<std::size_t>(shape_.outputs)) {}

void UnfusedNetwork::write_state(const HostNetwork& host) {
  hidden_.upload(ops_.stream(), host.hidden);
  cell_.upload(ops_.stream(), host.cell);
}

void UnfusedNetwork::step(std::vector<float>& output, const std::vector<float>& input) {
  const int n = shape_.neurons;
  input_.upload(ops_.stream(), input);
  evaluate(out_);
  evaluate(in_);
  evaluate(change_);

  float* const increment = in_.scratch.get();
  float* const squashed = out_.scratch.get();
  ops_.multiply(n, increment, in_.value.get(), change_.value.get());
  ops_.add(n, cell_.get(), cell_.get(), increment);
  ops_.sigmoid(n, squashed, cell_.get());
  ops_.multiply(n, hidden_.get(), out_.value.get(), squashed);

  ops_.product(output_.get(), readout_.get(), hidden_.get(), shape_.outputs, n);
  output.resize(static_cast<std::size_t>(shape_.outputs));
  output_.download(ops_.stream(), output);
}

void UnfusedNetwork::evaluate(const Gate& gate) const {
  const int n = shape_.neurons;
  float* const value = gate.value.get();
  float* const fed = gate.scratch.get();
  ops_.product(value, gate.w.get(), hidden_.get(), n, n);
  ops_.sigmoid(n, value, value);
  ops_.product(fed, gate.u.get(), input_.get(), n, shape_.inputs);
  ops_.sigmoid(n, fed, fed);
  ops_.add(n, value, value, fed);
}

}  // namespace baselines
