#pragma once

#include "belay/reduction.h"
#include "families/expressions/plan.h"

namespace belay::expressions {

View evaluate(Work& work, Plan plan);

// The plan is repeated over the target's shape if need be, and may overlap it.
void evaluate_into(Work& work, const View& target, Plan plan);

View reduce(Work& work, Plan plan, belay_reduction kind, belay_per per, const Purpose& purpose = purposes::kMatrix);

// Of two vectors, each a row or a column.
View dot(Work& work, const View& left, const View& right);

}  // namespace belay::expressions
