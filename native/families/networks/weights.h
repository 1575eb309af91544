// All of a population's weights at once.
#pragma once

#include "core/view.h"
#include "families/networks/population.h"

namespace belay::networks {

void fill_uniform(Work& work, const Population& target, double low, double high, uint64_t seed);

// A row for each network.
View get_weights(Work& work, const Population& population);
void set_weights(Work& work, const Population& target, const View& weights);

}  // namespace belay::networks
