#include "compiler/fork_guard.h"

#include <atomic>
#include <cstdint>

#include "base/error.h"
#include "system/process.h"

namespace belay::compiler {
namespace {

// No mutex guards these, since a child could inherit it locked.
struct Guards {
  std::atomic<uint64_t> count;
  std::atomic<uint64_t> fork_generation;  // of the process that holds them; written before `count` leaves 0
};

Guards& held_guards() {
  static constinit Guards guards{};
  return guards;
}

}  // namespace

ForkGuard::ForkGuard() {
  Guards& held = held_guards();
  if (held.count == 0) {
    held.fork_generation = system::fork_generation();
  } else if (held.fork_generation != system::fork_generation()) {
    fail(BELAY_ERROR_UNAVAILABLE,
         "this process cannot compile, since it was forked while another thread was compiling; fork when no compile "
         "is in progress, or start the child with exec");
  }
  ++held.count;
}

ForkGuard::~ForkGuard() { --held_guards().count; }

}  // namespace belay::compiler
