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
    next->work();
    finished_.tick(next->moment.stream);
    queued_.erase(next);
  }
}

}  // namespace belay::fake
