#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <map>
#include <vector>

#include "backends/cuda/fake/clock.h"

namespace belay::fake {

// The work that has been queued and has not run.
class Schedule {
 public:
  // `after` is all that the work is ordered after.
  void add(Moment moment, Clock after, std::function<void()> work);

  // Runs exactly the work that `target` covers. Of all that could go next, the newest does, so two pieces of work with
  // nothing to order them run the wrong way round.
  void run_to(const Clock& target);

  // Work runs only when it is waited for, so this is also all that the host knows to have run.
  [[nodiscard]] const Clock& finished() const { return finished_; }

  // Adds to the time of the work that is running.
  void spend(double seconds) { spent_ += seconds; }

  // Of all the finished work that the clock covers, as if no two streams overlapped.
  [[nodiscard]] double seconds_of(const Clock& clock) const;

  [[nodiscard]] size_t size() const { return queued_.size(); }

 private:
  struct Entry {
    Moment moment;
    Clock after;
    std::function<void()> work;
  };

  std::list<Entry> queued_;  // newest first
  Clock finished_;
  std::map<StreamId, std::vector<double>> ends_;  // of each piece of work, in seconds of its stream's own
  double spent_ = 0;
};

}  // namespace belay::fake
