// Keeps checked kernels within the registers that their launches allow.
#pragma once

#include <cstdint>

#include "user_kernels/checks/checks.h"
#include "user_kernels/checks/code.h"
#include "user_kernels/checks/program.h"

namespace belay::checks {

// Gives kernels their caps as directives, and returns Rewritten::max_registers.
uint32_t cap_registers(const Program& program, const Options& options, Edits& edits);

}  // namespace belay::checks
