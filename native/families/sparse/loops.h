// One thread's share of a sparse product on the CPU, with the same bits for every instruction set.
#pragma once

#include <cstdint>

#include "backends/cpu/instruction_set.h"
#include "kernels/sparse/products.h"

namespace belay::sparse {

// Starts to load the beginning of a dense row. Entries name rows in no order that the processor could foresee.
template <class T>
BELAY_SHARED void prefetch(const T* row, uint32_t columns) {
  constexpr uint32_t kLine = 64 / sizeof(T);
  for (uint32_t column = 0; column < columns && column < 8 * kLine; column += kLine) {
    __builtin_prefetch(row + column);
  }
}

template <class T>
struct Loop {
  void (*sum_runs)(const kernels::RunSums<T>& job, uint32_t first_run, uint32_t count);
};

struct Loops : Loop<float>, Loop<double> {};

BELAY_SIMD_TABLE(Loops, loops)

}  // namespace belay::sparse
