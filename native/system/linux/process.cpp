#include "system/process.h"

#include <pthread.h>

#include <new>

namespace belay::system {

uint64_t fork_generation() {
  static uint64_t generation = 0;  // changes only while the process has one thread
  [[maybe_unused]] static const bool is_counting = (around_fork(nullptr, nullptr, [] { ++generation; }), true);
  return generation;
}

void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)()) {
  if (pthread_atfork(before, in_parent, in_child) != 0) {
    throw std::bad_alloc();
  }
}

}  // namespace belay::system
