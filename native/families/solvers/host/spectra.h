// Eigenvalues and singular values of a square matrix, in the form of engine.h. They return whether they converged.
#pragma once

#include "families/solvers/host/dense.h"

namespace belay::solvers::host {

bool find_eigensystem(ThreadPool& threads, Dense matrix, double* values);
bool find_svd(ThreadPool& threads, Dense matrix, Dense u, double* values, Dense v);

}  // namespace belay::solvers::host
