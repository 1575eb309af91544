#pragma once

#include "families/similarity/metric.h"
#include "families/similarity/symbol_job.h"
#include "families/similarity/tokens.h"

namespace belay::similarity {

// Scores some of the left strings against all the right ones, with one token table of bounded size. No launch spans two
// of the parts.
void run_monge_elkan(Work& work, SymbolMetric metric, const std::shared_ptr<const Tokens>& left,
                     std::span<const Rows> parts, const Tokens& right, const kernels::Selection& selection,
                     const Output& output);

}  // namespace belay::similarity
