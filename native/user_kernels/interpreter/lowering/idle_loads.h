// Finds the loads that may legitimately read uninitialised memory, since the source may never use their values.
#pragma once

#include <vector>

#include "user_kernels/ptx/module.h"

namespace belay::interpreter {

// For each statement, whether it is one of these:
//   - A load whose value counts only if a `selp` chooses it. Compilers turn `if (i < n) sum += a[i]` into that.
//   - A load that is only stored again, beside one of another width. That copies a struct, padding and all.
//   - Code of CUB or cooperative groups, which read past the valid items of a tile.
std::vector<bool> find_idle_loads(const ptx::Module& module, const ptx::Function& function);

}  // namespace belay::interpreter
