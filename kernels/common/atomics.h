// Relaxed atomic operations on device memory. The read-modify-write operations return the old value.
#pragma once

#include "kernels/common/common.h"

namespace belay::kernels {

#ifdef __CUDACC__

BELAY_SHARED u64 atomic_load(const u64* word) { return *static_cast<const volatile u64*>(word); }
BELAY_SHARED u64 atomic_add(u64* word, u64 value) { return atomicAdd(word, value); }
BELAY_SHARED u64 atomic_max(u64* word, u64 value) { return atomicMax(word, value); }
BELAY_SHARED u32 atomic_exchange(u32* word, u32 value) { return atomicExch(word, value); }

#else

// NOLINTBEGIN(readability-non-const-parameter, *-vararg): the built-ins look like variadic functions
BELAY_SHARED u64 atomic_load(const u64* word) { return __atomic_load_n(word, __ATOMIC_RELAXED); }
BELAY_SHARED u64 atomic_add(u64* word, u64 value) { return __atomic_fetch_add(word, value, __ATOMIC_RELAXED); }
BELAY_SHARED u64 atomic_max(u64* word, u64 value) {
  u64 before = atomic_load(word);
  while (before < value &&
         !__atomic_compare_exchange_n(word, &before, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
  return before;
}
BELAY_SHARED u32 atomic_exchange(u32* word, u32 value) { return __atomic_exchange_n(word, value, __ATOMIC_RELAXED); }
// NOLINTEND(readability-non-const-parameter, *-vararg)

#endif

}  // namespace belay::kernels
