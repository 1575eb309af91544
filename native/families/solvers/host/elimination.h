// LU and Cholesky factors, in the form and with the statuses of engine.h.
#pragma once

#include <cstdint>

#include "families/solvers/host/dense.h"

namespace belay::solvers::host {

int32_t factor_lu(ThreadPool& threads, Dense matrix, int32_t* pivots);
void solve_lu(ThreadPool& threads, Dense factors, const int32_t* pivots, Dense sides);
void solve_transposed_lu(ThreadPool& threads, Dense factors, const int32_t* pivots, Dense sides);

int32_t factor_cholesky(ThreadPool& threads, Dense matrix);
void solve_cholesky(ThreadPool& threads, Dense factor, Dense sides);

}  // namespace belay::solvers::host
