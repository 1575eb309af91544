#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <thread>
#include <vector>

#include "base/basics.h"

namespace belay {

// Shares loops among host threads: the CPU back end's work, and any back end's staging.
//
// The calling thread always works on its own loop and the pool's threads only help, so any number of loops may run at
// once, or nested, and none can starve. Threads start when they are first needed.
class ThreadPool : Immovable {
 public:
  // `threads` counts the caller.
  explicit ThreadPool(size_t threads) : threads_(threads) {}
  ~ThreadPool();

  [[nodiscard]] size_t threads() const { return threads_; }

  // Calls task(0) to task(count - 1), in any order. After a task throws, no more start and its exception is rethrown.
  // An Interruption can end it between tasks.
  void for_each(size_t count, FunctionRef<void(size_t)> task);

  // Calls task(first, size) for consecutive pieces of [0, count), each of `grain` items but the last.
  void for_each_piece(size_t count, size_t grain, FunctionRef<void(size_t, size_t)> task);

 private:
  struct Loop;

  void start_helpers(size_t wanted);
  void help();
  void run(Loop& loop);

  const size_t threads_;

  std::mutex mutex_;
  std::condition_variable loop_added_;
  std::condition_variable helper_left_;
  std::vector<Loop*> loops_;  // those that may still have tasks to start
  std::vector<std::thread> helpers_;
  bool stopping_ = false;
};

}  // namespace belay
