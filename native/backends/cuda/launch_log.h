#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "base/basics.h"

namespace belay::cuda {

// The launches on one GPU that are not known to have finished. A fault surfaces at some later call, perhaps on another
// thread, and these are its suspects.
class LaunchLog {
 public:
  // Spans the call that launches. The launch is a suspect from the start, since that very call may report its fault,
  // but gets its position only at the end, since a wait that began sooner may have missed it.
  class Launching : Immovable {
   public:
    // `name` lives as long as the process.
    Launching(LaunchLog& log, const void* queue, const char* name);
    ~Launching();

   private:
    LaunchLog& log_;
    const void* queue_;
  };

  // Take the position before a wait; once that succeeds, the queue's launches up to there are cleared.
  [[nodiscard]] uint64_t position() const;
  void clear(const void* queue, uint64_t position);

  // Each name once, or "" if there is none.
  [[nodiscard]] std::string unfinished() const;

 private:
  // A name's latest launch on a queue stands for its earlier ones, which bounds the log.
  struct Entry {
    const void* queue;
    const char* name;
    uint64_t position;
  };

  static constexpr uint64_t kBeingLaunched = UINT64_MAX;

  mutable std::mutex mutex_;
  std::vector<Entry> entries_;
  uint64_t position_ = 0;
};

}  // namespace belay::cuda
