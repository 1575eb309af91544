#include "backends/cuda/launch_log.h"

#include <algorithm>
#include <set>
#include <string_view>

#include "base/error.h"

namespace belay::cuda {

LaunchLog::Launching::Launching(LaunchLog& log, const void* queue, const char* name) : log_(log), queue_(queue) {
  const std::lock_guard lock(log.mutex_);
  const auto same =
      std::ranges::find_if(log.entries_, [&](const Entry& e) { return e.queue == queue && e.name == name; });
  // A launch may be one of several that belong together, so it must not fail for the sake of a message.
  ignoring_failure(
      [&] { (same == log.entries_.end() ? log.entries_.emplace_back() : *same) = {queue, name, kBeingLaunched}; });
}

// A queue has one launching call at a time.
LaunchLog::Launching::~Launching() {
  const std::lock_guard lock(log_.mutex_);
  for (Entry& entry : log_.entries_) {
    if (entry.queue == queue_ && entry.position == kBeingLaunched) {
      entry.position = ++log_.position_;
    }
  }
}

uint64_t LaunchLog::position() const {
  const std::lock_guard lock(mutex_);
  return position_;
}

void LaunchLog::clear(const void* queue, uint64_t position) {
  const std::lock_guard lock(mutex_);
  std::erase_if(entries_, [&](const Entry& entry) { return entry.queue == queue && entry.position <= position; });
}

std::string LaunchLog::unfinished() const {
  const std::lock_guard lock(mutex_);
  std::set<std::string_view> seen;
  std::string names;
  for (const Entry& entry : entries_) {
    if (seen.insert(entry.name).second) {
      names.append(names.empty() ? "" : "; ").append(entry.name);
    }
  }
  return names;
}

}  // namespace belay::cuda
