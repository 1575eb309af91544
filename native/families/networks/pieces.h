// Runs a task of kernels/networks/population_tasks.h in time proportional to the population's total size.
#pragma once

#include <algorithm>

#include "backends/tasks.h"
#include "families/networks/population.h"
#include "kernels/networks/population_tasks.h"

namespace belay::networks {

// None of the task's loops is longer than its network's layout.
template <class Task>
void run_in_pieces(Work& work, const Population& population, const Task& task, Accesses accesses) {
  const uint64_t cuts = (population.floats() - 1) / kernels::kPieceFloats;
  tasks::run(work, kernels::InPieces<Task>{task, population.members(), population.size()},
             {population.size() + cuts, std::min(population.most_floats(), kernels::kPieceFloats)}, accesses);
}

}  // namespace belay::networks
