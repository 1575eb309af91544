#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

namespace belay::fake {

using StreamId = uint64_t;

// One piece of work. A stream numbers its own from 1.
struct Moment {
  StreamId stream = 0;
  uint64_t number = 0;
};

// A vector clock: for each stream, how much of its work is sure to have happened by some point.
class Clock {
 public:
  [[nodiscard]] bool covers(Moment moment) const {
    const auto known = numbers_.find(moment.stream);
    return known != numbers_.end() && known->second >= moment.number;
  }

  [[nodiscard]] bool covers(const Clock& other) const {
    return std::ranges::all_of(other.numbers_, [&](const auto& entry) { return covers({entry.first, entry.second}); });
  }

  void join(const Clock& other) {
    for (const auto& [stream, number] : other.numbers_) {
      numbers_[stream] = std::max(numbers_[stream], number);
    }
  }

  [[nodiscard]] const std::map<StreamId, uint64_t>& numbers() const { return numbers_; }

  Moment tick(StreamId stream) { return {stream, ++numbers_[stream]}; }

 private:
  std::map<StreamId, uint64_t> numbers_;
};

}  // namespace belay::fake
