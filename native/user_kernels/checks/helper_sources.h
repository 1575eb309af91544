#pragma once

#include <span>

#include "compiler/kernel_sources.h"

namespace belay::checks {

// The files of helpers/: the bodies of the functions in runtime.h, which fills in what stands in backticks. They are
// PTX and not CUDA C++ because they go into modules for any target, with no compiler at hand. Each body's end runs into
// its fault block. The build generates the definition.
std::span<const compiler::SourceFile> helper_sources();

}  // namespace belay::checks
