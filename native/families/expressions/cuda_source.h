// From a plan to CUDA source. Only the plan's steps go into the source, its key or its name.
#pragma once

#include <string>

#include "compiler/compiler.h"
#include "families/expressions/plan.h"

namespace belay::expressions {

// How many elements a thread computes at a time.
unsigned run_width(const Plan& plan);

// `kernel` is an instance of a template in kernels/expressions, in terms of `Expression`.
compiler::Program program_for(const Plan& plan, const std::string& kernel);

// A cache key for such a program, far cheaper to make than its source.
std::string key_for(const Plan& plan, std::string_view kernel);

// Names the launch in errors.
std::string name_for(const Plan& plan, std::string_view kernel);

}  // namespace belay::expressions
