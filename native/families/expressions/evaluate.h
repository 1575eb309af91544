#pragma once

#include "families/expressions/plan.h"

namespace belay::expressions {

View evaluate(Work& work, Plan plan);

// The plan is broadcast to the target's shape, and its inputs may overlap the target.
void evaluate_into(Work& work, const View& target, Plan plan);

// A cast of each element, to the target's type.
void convert_into(Work& work, const View& target, const View& source);

}  // namespace belay::expressions
