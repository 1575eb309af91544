// One step of an unfused network whose weights stay on the device: input up, 41 launches, output down.

#include "baselines/baselines.h"
#include "support/unfused_network.h"

namespace baselines {

double network_step(const Timing& timing) {
  Random random = seeded_random();
  const HostNetwork host(random, {.neurons = 50, .inputs = 400, .outputs = 15});
  const Kernels kernels;
  const VectorOps ops(kernels);
  UnfusedNetwork network(ops, host);
  std::vector<float> output;
  const auto step = [&] { network.step(output, host.input); };
  const double rate = calls_per_second(timing, step);

  // The cell state only grows, and by now its sigmoid hides two of the gates; so the check starts afresh.
  network.write_state(host);
  step();
  host.require_first_output(output);
  return 1e6 / rate;
}

}  // namespace baselines
