#include "support/timing.h"

#include <algorithm>
#include <cstddef>
#include <vector>

namespace baselines {
namespace {

using Clock = std::chrono::steady_clock;

double iteration_rate(Clock::duration time, const std::function<void()>& call) {
  const Clock::time_point start = Clock::now();
  double calls = 0;
  Clock::duration elapsed{};
  while (elapsed < time) {
    call();
    ++calls;
    elapsed = Clock::now() - start;
  }
  return calls / std::chrono::duration<double>(elapsed).count();
}

std::vector<double> measured_rates(const Timing& timing, const std::function<void()>& call) {
  for (int i = 0; i < timing.warmups; ++i) {
    iteration_rate(timing.iteration_time, call);
  }
  std::vector<double> rates(static_cast<std::size_t>(timing.iterations));
  std::ranges::generate(rates, [&] { return iteration_rate(timing.iteration_time, call); });
  return rates;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

double calls_per_second(const Timing& timing, const std::function<void()>& call) {
  return median(measured_rates(timing, call));
}

}  // namespace baselines
