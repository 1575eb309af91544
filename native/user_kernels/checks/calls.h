// Rewrites a function's calls, and its other dealings with the driver: traps, and the workspace of a grid sync.
#pragma once

#include "user_kernels/checks/anchors.h"
#include "user_kernels/checks/draft.h"

namespace belay::checks {

// A call within the module passes the hidden parameters, and an indirect one first checks its pointer. Calls of malloc,
// free and vprintf go through helpers. A failed assert and a trap become faults. Any other external call is a gap.
void check_calls(Draft& draft, Anchors& anchors);

}  // namespace belay::checks
