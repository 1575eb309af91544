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

}  // namespace baselines
