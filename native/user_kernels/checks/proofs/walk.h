// Executes an outline symbolically along every path, and tests each access that it reaches.
//
// Threads whose values differ are kept in separate states, up to a small limit, so that a remainder loop does not
// loosen the bounds in the main loop after it. A loop's body is walked once for all its iterations: each slot that
// changes by a constant is written as start + step * iteration, and the loop's conditions bound the iteration. Both are
// first guessed, and then verified by induction. A short loop that doubles or halves a value is unrolled.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/basics.h"
#include "user_kernels/checks/proofs/evaluator.h"

namespace belay::proofs {

// The offsets in its array at which a goal's access may start. Empty if none is allowed.
using AllowedOffsets = FunctionRef<std::optional<Range>(uint32_t goal, const Reach& reach)>;

struct GoalResult {
  uint32_t goal;
  bool is_allowed;
};

// One result for each time that a goal was reached. Empty if the walk exceeds its limit on effort.
std::optional<std::vector<GoalResult>> walk(const Outline& outline, std::span<const Given> givens,
                                            AllowedOffsets allowed_offsets);

}  // namespace belay::proofs
