#include "backends/cuda/fake/schedule.h"

#include <algorithm>
#include <utility>

namespace belay::fake {

void Schedule::add(Moment moment, Clock after, std::function<void()> work) {
  queued_.push_front({moment, std::move(after), std::move(work)});
}

void Schedule::run_to(const Clock& target) {
  while (!finished_.covers(target)) {
    const auto next = std::ranges::find_if(
        queued_, [&](const Entry& entry) { return target.covers(entry.moment) && finished_.covers(entry.after); });
    spent_ = 1e-6;
    next->work();
    std::vector<double>& ends = ends_[next->moment.stream];
    ends.push_back((ends.empty() ? 0 : ends.back()) + spent_);
    finished_.tick(next->moment.stream);
    queued_.erase(next);
  }
}

double Schedule::seconds_of(const Clock& clock) const {
  double seconds = 0;
  for (const auto& [stream, number] : clock.numbers()) {
    seconds += number == 0 ? 0 : ends_.at(stream).at(number - 1);
  }
  return seconds;
}

}  // namespace belay::fake
