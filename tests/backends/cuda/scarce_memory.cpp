#include "backends/cuda/scarce_memory.h"

#include <atomic>
#include <cstddef>
#include <new>

namespace {

std::atomic<uint64_t> allocations = 0;
std::atomic<uint64_t> first_failing = UINT64_MAX;
std::atomic<uint64_t> failing_count = 0;

void count_allocation() {
  const uint64_t number = ++allocations;
  if (const uint64_t first = first_failing; number >= first && number - first < failing_count) {
    throw std::bad_alloc();
  }
}

}  // namespace

void belay_test_fail_allocations(uint64_t nth, uint64_t times) {
  failing_count = times;
  first_failing = allocations + nth;
}

bool belay_test_stop_failing_allocations() { return allocations >= first_failing.exchange(UINT64_MAX); }

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's --wrap dictates the names
#define BELAY_WRAP(symbol, parameters, arguments) \
  extern "C" void* __real_##symbol parameters;    \
  extern "C" void* __wrap_##symbol parameters {   \
    count_allocation();                           \
    return __real_##symbol arguments;             \
  }

BELAY_WRAP(_Znwm, (size_t bytes), (bytes))
BELAY_WRAP(_Znam, (size_t bytes), (bytes))
BELAY_WRAP(_ZnwmSt11align_val_t, (size_t bytes, std::align_val_t alignment), (bytes, alignment))
BELAY_WRAP(_ZnamSt11align_val_t, (size_t bytes, std::align_val_t alignment), (bytes, alignment))
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
