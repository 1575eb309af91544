// What a launch costs when the kernel does next to nothing.

#include <vector>

#include "baselines/baselines.h"
#include "support/cuda.h"
#include "support/data.h"
#include "support/kernels.h"

namespace baselines {
namespace {

double microseconds_per_launch(const Timing& timing, int launches_per_wait) {
  using Count = unsigned long long;  // The type that atomicAdd takes.
  const Kernels kernels;
  cudaKernel_t tally = kernels.find("tally");
  const Stream stream;
  const DeviceArray<Count> ran(stream, std::vector<Count>{0});
  Count launched = 0;
  const double rate = calls_per_second(timing, [&] {
    for (int i = 0; i < launches_per_wait; ++i) {
      launch(stream, tally, 1, 1, ran.get());
      ++launched;
    }
    stream.wait();
  });
  require(ran.to_vector(stream).front() == launched, "not every launch ran");
  return 1e6 / (rate * launches_per_wait);
}

}  // namespace

double queued_launch(const Timing& timing) { return microseconds_per_launch(timing, 1000); }
double awaited_launch(const Timing& timing) { return microseconds_per_launch(timing, 1); }

}  // namespace baselines
