// Puts a check before every access of a function.
#pragma once

#include "user_kernels/checks/anchors.h"
#include "user_kernels/checks/draft.h"

namespace belay::checks {

// A traced access is compared with its origins' bounds, and any other is looked up. One that is surely good costs
// nothing, and an instruction that is not understood becomes a gap.
void check_accesses(Draft& draft, Anchors& anchors);

}  // namespace belay::checks
