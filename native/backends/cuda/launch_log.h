#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <string>

#include "base/basics.h"
#include "core/command.h"

namespace belay::cuda {

// The launches on one GPU that are not known to have finished. It keeps their kernels loaded. And since a fault
// surfaces at some later call, perhaps on another thread, it names them as the possible causes.
class LaunchLog {
 public:
  // Spans the call that launches. The launch is listed from the start, since that very call may report its fault, but
  // gets its position only at the end, since a wait that began sooner may have missed it.
  class Launching : Immovable {
   public:
    Launching(LaunchLog& log, const void* queue, const std::shared_ptr<const Kernel>& kernel);
    ~Launching();

    // How many other kernels are listed for the queue.
    [[nodiscard]] size_t other_kernels() const { return other_kernels_; }

   private:
    LaunchLog& log_;
    uint64_t* position_ = nullptr;  // its entry's, which stays for as long as it is being launched
    size_t other_kernels_ = 0;
  };

  // Take the position before a wait; once that succeeds, the queue's launches up to there are cleared.
  [[nodiscard]] uint64_t position() const;
  void clear(const void* queue, uint64_t position);

  // Each name once, or "" if there is none.
  [[nodiscard]] std::string unfinished() const;

 private:
  // A kernel's latest launch on a queue stands for its earlier ones.
  struct Entry {
    const void* queue;
    std::shared_ptr<const Kernel> kernel;
    uint64_t position;
  };

  static constexpr uint64_t kBeingLaunched = UINT64_MAX;

  mutable std::mutex mutex_;
  std::list<Entry> entries_;
  uint64_t position_ = 0;
};

}  // namespace belay::cuda
