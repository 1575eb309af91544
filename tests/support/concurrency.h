// For provoking races: threads that start together, and work that stays queued for a while.
#pragma once

#include <belay.h>

#include <cstddef>
#include <functional>

#include "reference/matrix.h"

namespace belay::test {

// Calls body(0) to body(count - 1), each on a thread of its own, and waits. An exception fails the test.
void run_on_threads(size_t count, const std::function<void(size_t)>& body);

// Products that take a device far longer than the calls that queue them, so that a missing wait shows as a wrong value.
class SlowWork {
 public:
  SlowWork(belay_stream stream, bool on_gpu);

  // A square f32 matrix that add_one can write, and the same on the host.
  belay_view new_target(belay_stream stream, double value = 0) const;
  reference::Matrix filled(double value) const { return {size_, size_, value}; }

  // Adds exactly 1 to every element, in several steps.
  void add_one(belay_stream stream, belay_view target) const;

  // Delays whatever is queued on the stream next. It conflicts with no other work.
  void occupy(belay_stream stream) const;

 private:
  size_t size_;
  belay_view ones_{};
};

}  // namespace belay::test
