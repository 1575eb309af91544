// Fifty threads each take a prepared network, allocate and upload it, step it, check its output and free it. Each
// thread has a stream and a cuBLAS handle, made beforehand.

#include <atomic>
#include <cstddef>
#include <functional>
#include <future>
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

// One task for each network, shared among a thread for each element of `ops`.
void run_batch(const std::vector<VectorOps>& ops, const std::vector<HostNetwork>& networks) {
  int device = 0;
  check(cudaGetDevice(&device), "cudaGetDevice");
  std::atomic<std::size_t> next = 0;
  const auto work = [&](const VectorOps& own) {
    check(cudaSetDevice(device), "cudaSetDevice");
    for (std::size_t i = next++; i < networks.size(); i = next++) {
      run_task(own, networks[i]);
    }
  };

  std::vector<std::future<void>> workers;
  workers.reserve(ops.size());
  for (const VectorOps& own : ops) {
    workers.push_back(std::async(std::launch::async, work, std::cref(own)));
  }
  for (std::future<void>& worker : workers) {
    worker.get();
  }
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

  return calls_per_second(timing, [&] { run_batch(ops, networks); }) * kNetworks;
}

}  // namespace baselines
