// Checks accesses by comparing their addresses with their origins' bounds, or else with their hints.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "user_kernels/checks/anchors.h"
#include "user_kernels/checks/draft.h"

namespace belay::checks {

struct CheckedAccess {
  Access access;
  uint32_t site = 0;
  std::string base;   // one of the rewriter's own registers, of address_bits(space), with the stride added
  std::string guard;  // a predicate of the rewriter's own, or empty; a guarded access is checked alone

  std::vector<Origin> origins;  // it is good if it lies within any one

  // With no origins, the access is looked up unless it lies within this hint. What the lookup finds becomes the new
  // hint of each of `learners`.
  Provenance provenance;
  std::vector<Provenance> learners;
};

// A predicate: whether any of them is bad, or must be looked up. Accesses at constant distances from one register share
// a comparison.
std::string any_bad(Draft& draft, std::span<const CheckedAccess> accesses);

// Adds one branch for all of them, to a cold block that reports them, or looks them up and comes back.
void branch_to_report(Draft& draft, const ptx::Statement& next, const std::string& is_bad,
                      std::span<const CheckedAccess> accesses);

inline void compare_with_bounds(Draft& draft, const ptx::Statement& next, std::span<const CheckedAccess> accesses) {
  branch_to_report(draft, next, any_bad(draft, accesses), accesses);
}

}  // namespace belay::checks
