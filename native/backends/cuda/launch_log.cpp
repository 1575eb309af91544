#include "backends/cuda/launch_log.h"

#include <set>
#include <string_view>

#include "base/error.h"

namespace belay::cuda {

LaunchLog::Launching::Launching(LaunchLog& log, const void* queue, const std::shared_ptr<const Kernel>& kernel)
    : log_(log) {
  const std::lock_guard lock(log.mutex_);
  for (Entry& entry : log.entries_) {
    if (entry.queue == queue && entry.kernel == kernel) {
      position_ = &entry.position;
      *position_ = kBeingLaunched;
    } else if (entry.queue == queue) {
      ++other_kernels_;
    }
  }
  if (position_ == nullptr) {
    // A launch may be one of several that belong together, so it must not fail for the sake of this list.
    ignoring_failure([&] { position_ = &log.entries_.emplace_back(Entry{queue, kernel, kBeingLaunched}).position; });
  }
}

LaunchLog::Launching::~Launching() {
  if (position_ != nullptr) {
    const std::lock_guard lock(log_.mutex_);
    *position_ = ++log_.position_;
  }
}

uint64_t LaunchLog::position() const {
  const std::lock_guard lock(mutex_);
  return position_;
}

void LaunchLog::clear(const void* queue, uint64_t position) {
  std::list<Entry> finished;  // dropped after the lock, since that may unload a kernel
  const std::lock_guard lock(mutex_);
  for (auto next = entries_.begin(); next != entries_.end();) {
    if (const auto entry = next++; entry->queue == queue && entry->position <= position) {
      finished.splice(finished.end(), entries_, entry);
    }
  }
}

std::string LaunchLog::unfinished() const {
  const std::lock_guard lock(mutex_);
  std::set<std::string_view> seen;
  std::string names;
  for (const Entry& entry : entries_) {
    if (seen.insert(entry.kernel->name()).second) {
      names.append(names.empty() ? "" : "; ").append(entry.kernel->name());
    }
  }
  return names;
}

}  // namespace belay::cuda
