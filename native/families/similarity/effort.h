#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

#include "core/interruption.h"

namespace belay::similarity {

// One thread's count of its work on the host, in estimated nanoseconds. It is never a measured time, so the planner's
// choice does not depend on the machine's load. Counting also checks for an Interruption.
class Effort {
 public:
  // Shared by threads.
  using Budget = std::atomic<int64_t>;
  struct Exhausted {};

  explicit Effort(Budget& budget) : budget_(budget) {}

  void spend(uint64_t nanoseconds) {
    constexpr uint64_t kMostUnsettled = 100'000;
    unsettled_ += nanoseconds;
    if (unsettled_ > kMostUnsettled) {
      settle();
    }
  }

  // Throws Exhausted once the budget is spent.
  void settle() {
    Interruption::check();
    const auto spent = static_cast<int64_t>(std::exchange(unsettled_, 0));
    if (budget_.fetch_sub(spent) < spent) {
      throw Exhausted();
    }
  }

 private:
  Budget& budget_;
  uint64_t unsettled_ = 0;
};

}  // namespace belay::similarity
