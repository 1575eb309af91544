// What a fork does to Belay. The child has a copy of every object, but none of the threads that were using them.
#pragma once

#include <cstdint>

namespace belay::system {

// Differs in a forked child from what it has been in the parent.
uint64_t fork_generation();

// Registers handlers for every later fork, as pthread_atfork does. They run on the thread that forks.
void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)());

}  // namespace belay::system
