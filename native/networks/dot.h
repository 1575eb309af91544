#pragma once

#include <cstddef>

#include "cpu/instruction_set.h"

namespace belay::networks {

struct DotFunctions {
  // The order of the additions depends on `count` alone.
  float (*dot)(const float* a, const float* b, size_t count);
};

BELAY_SIMD_TABLE(DotFunctions, dot_functions)

}  // namespace belay::networks
