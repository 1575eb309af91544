#pragma once

#include <span>
#include <string_view>

#include "user_kernels/images/tokens.h"

namespace belay::images {

// Refuses, with BELAY_ERROR_LIMIT, source that is nested so deeply that NVRTC might run out of stack, which would end
// the process. It does not expand macros: it allows for those of the same text that wrap one another, but one that
// repeats a fragment of an expression can still get past it.
void require_bounded_nesting(std::string_view file, std::span<const Token> tokens);

}  // namespace belay::images
