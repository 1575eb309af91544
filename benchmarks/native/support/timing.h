// Timing by JMH's method, so that both sides of a comparison are measured alike: an iteration repeats the call until
// its time is up, and the result is the median rate of the iterations that follow the warm-up.
#pragma once

#include <chrono>
#include <functional>

namespace baselines {

struct Timing {
  int warmups = 3;
  int iterations = 5;
  std::chrono::milliseconds iteration_time{150};
};

double calls_per_second(const Timing& timing, const std::function<void()>& call);

// The total over the threads. Each passes its own index to the call, and keeps up its load until all are measured.
double calls_per_second(const Timing& timing, int threads, const std::function<void(int)>& call);

}  // namespace baselines
