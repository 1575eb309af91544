#pragma once

#include <span>

#include "compiler/kernel_sources.h"

namespace belay::checks {

// The files of helpers/: the bodies of the functions in runtime.h, with placeholders in backticks that runtime.cpp
// fills in. They are PTX and not CUDA C++ because they go into modules for any target, with no compiler at hand. Each
// body falls through into its fault block. The build generates the definition.
std::span<const compiler::SourceFile> helper_sources();

}  // namespace belay::checks
