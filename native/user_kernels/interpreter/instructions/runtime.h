// The functions that CUDA's run-time gives a kernel: malloc, free, printf and assert.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "user_kernels/interpreter/warp.h"

namespace belay::interpreter {

struct RuntimeFunction {
  using Arguments = std::array<uint64_t, 2>;  // none needs more

  std::string_view name;
  uint64_t (*call)(Warp& warp, uint32_t lane, const Arguments& arguments);
  bool allocates = false;
};

// Null if there is none of that name.
const RuntimeFunction* runtime_function_named(std::string_view name);

}  // namespace belay::interpreter
