// Fifty threads each take a prepared network, allocate and upload it, step it, check its output and free it. Each
// thread keeps its stream and cuBLAS handle from task to task.

#include <atomic>
#include <cstddef>
#include <random>
#include <vector>

#include "baselines/baselines.h"
#include "support/unfused_network.h"

namespace baselines {
namespace {

// Both as in NetworkChurn.java.
constexpr int kThreads = 50;
constexpr std::size_t kNetworks = 512;

std::vector<HostNetwork> random_networks() {
  Random random = seeded_random();
  const auto up_to = [&](int most) { return std::uniform_int_distribution(1, most)(random); };
  std::vector<HostNetwork> networks;
  networks.reserve(kNetworks);
  while (networks.size() < kNetworks) {
    networks.emplace_back(random, NetworkShape{.neurons = up_to(100), .inputs = up_to(800), .outputs = up_to(30)});
  }
  return networks;
}

void run_task(const VectorOps& ops, const HostNetwork& host) {
  UnfusedNetwork network(ops, host);
  std::vector<float> output;
  network.step(output, host.input);
  host.require_first_output(output);
}

}  // namespace

double network_churn(const Timing& timing) {
  const std::vector<HostNetwork> networks = random_networks();
  const Kernels kernels;
  std::vector<VectorOps> ops;
  ops.reserve(kThreads);
  while (ops.size() < kThreads) {
    ops.emplace_back(kernels);
  }

  // cuBLAS loads a kernel when a shape first needs it. A short warm-up might not reach every shape, or every handle.
  for (std::size_t i = 0; i < kNetworks; ++i) {
    run_task(ops[i % ops.size()], networks[i]);
  }

  int device = 0;
  check(cudaGetDevice(&device), "cudaGetDevice");
  std::atomic<std::size_t> next = 0;
  return calls_per_second(timing, kThreads, [&](int thread) {
    check(cudaSetDevice(device), "cudaSetDevice");  // A new thread starts on device 0.
    run_task(ops[static_cast<std::size_t>(thread)], networks[next++ % kNetworks]);
  });
}

}  // namespace baselines
