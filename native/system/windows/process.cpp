// Windows has no fork.
#include "system/process.h"

namespace belay::system {

uint64_t fork_generation() { return 0; }

void around_fork(void (* /*before*/)(), void (* /*in_parent*/)(), void (* /*in_child*/)()) {}

}  // namespace belay::system
