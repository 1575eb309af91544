#include "cuda/launch_log.h"

#include <algorithm>
#include <set>
#include <string_view>

namespace belay::cuda {

void LaunchLog::add(const void* queue, const char* name) {
  const std::lock_guard lock(mutex_);
  const auto same = std::ranges::find_if(entries_, [&](const Entry& e) { return e.queue == queue && e.name == name; });
  Entry& entry = same == entries_.end() ? entries_.emplace_back() : *same;
  entry = {queue, name, ++position_};
}

uint64_t LaunchLog::position() const {
  const std::lock_guard lock(mutex_);
  return position_;
}

void LaunchLog::clear(const void* queue, uint64_t position) {
  const std::lock_guard lock(mutex_);
  std::erase_if(entries_, [&](const Entry& entry) { return entry.queue == queue && entry.position <= position; });
}

std::string LaunchLog::suspects() const {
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
