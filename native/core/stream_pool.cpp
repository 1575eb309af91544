#include "core/stream_pool.h"

#include <algorithm>
#include <utility>

#include "core/context.h"

namespace belay {

void StreamPool::list(std::vector<Stream*>& streams) {
  const std::lock_guard lock(mutex_);
  for (Entry& entry : entries_) {
    streams.push_back(&entry.stream);
  }
}

StreamPool::Entry& StreamPool::acquire() {
  {
    const std::lock_guard lock(mutex_);
    if (Entry* entry = try_acquire()) {
      return *entry;
    }
  }
  std::unique_ptr<Queue> queue;
  context_.making_room([&] { queue = context_.backend().make_queue(); });
  const std::lock_guard lock(mutex_);
  if (entries_.size() == max_streams_) {
    return *try_acquire();
  }
  Entry& entry = entries_.emplace_back(context_, std::move(queue));
  ++entry.users;
  return entry;
}

// Null if a new stream would serve better. The lock is held.
StreamPool::Entry* StreamPool::try_acquire() {
  // Among equals, one whose last user left no work behind.
  const auto load = [](const Entry& entry) { return std::pair(entry.users.load(), !entry.stream.has_finished_all()); };
  const auto least = std::ranges::min_element(entries_, {}, load);
  if (least == entries_.end() ||
      (load(*least) != std::pair<size_t, bool>(0, false) && entries_.size() < max_streams_)) {
    return nullptr;
  }
  ++least->users;
  return &*least;
}

}  // namespace belay
