// Checks accesses whose origins are known, by comparing with those origins' bounds.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "user_kernels/checks/draft.h"

namespace belay::checks {

struct TracedAccess {
  uint32_t site = 0;
  Action action = Action::kRead;
  ptx::Space space = ptx::Space::kGeneric;
  uint32_t bytes = 0;
  uint32_t alignment = 1;
  std::vector<Origin> origins;  // it is good if it lies within any one

  std::string base;  // one of the rewriter's own registers, of address_bits(space)
  int64_t offset = 0;
  std::string guard;  // a predicate of the rewriter's own, or empty; a guarded access is checked alone
};

// The hardware ignores the upper half of an address in any space but these two.
inline uint32_t address_bits(ptx::Space space) {
  return space == ptx::Space::kGeneric || space == ptx::Space::kGlobal ? 64 : 32;
}

// Whether the hardware can do that to a variable in that space.
bool permits(ptx::Space space, Action action);

// Adds one branch for all of them, to a cold block that finds the first bad one. Accesses at constant distances from
// one register share a comparison.
void compare_with_bounds(Draft& draft, std::span<const TracedAccess> accesses);

}  // namespace belay::checks
