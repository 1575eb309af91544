// Advancing a population. belay/population.h gives the matrices' shapes.
#pragma once

#include "core/view.h"
#include "families/networks/population.h"

namespace belay::networks {

void reset(Stream& stream, const Population& population);

View step(Stream& stream, const Population& population, const View& inputs);
void step_into(Stream& stream, const View& target, const Population& population, const View& inputs);

View run(Stream& stream, const Population& population, const View& inputs);
View errors(Stream& stream, const Population& population, const View& inputs, const View& targets, uint64_t warm_up);

}  // namespace belay::networks
