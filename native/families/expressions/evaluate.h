#pragma once

#include "belay/reduction.h"
#include "families/expressions/plan.h"

namespace belay::expressions {

View evaluate(Stream& stream, Plan plan);

// The plan is repeated over the target's shape if need be, and may overlap it.
void evaluate_into(Stream& stream, const View& target, Plan plan);

View reduce(Stream& stream, Plan plan, belay_reduction kind, belay_per per, Purpose purpose = Purpose::kMatrix);

// Of two vectors, each a row or a column.
View dot(Stream& stream, const View& left, const View& right);

}  // namespace belay::expressions
