// Rewrites the body of one function or kernel.
#pragma once

#include "user_kernels/checks/draft.h"

namespace belay::checks {

// `index` is that of a defined function. Its parameter list is the caller's to extend.
Findings rewrite_body(ModuleDraft& module, uint32_t index);

}  // namespace belay::checks
