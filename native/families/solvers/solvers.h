// See belay/solvers.h.
#pragma once

#include "belay/solvers.h"
#include "core/view.h"
#include "families/matrices/batch.h"

namespace belay::solvers {

View solve(Work& call, const View& coefficients, const View& right_sides, belay_factorization factorization);

// The result is the stack of the solutions.
View solve(Work& call, const matrices::Batch& coefficients, const matrices::Batch& right_sides,
           belay_factorization factorization);

View least_squares(Work& call, const View& coefficients, const View& right_sides);

struct Eigensystem {
  View values;
  View vectors;
};

Eigensystem eigen_symmetric(Work& call, const View& matrix);

struct Svd {
  View u;
  View singular_values;
  View vt;
};

Svd svd(Work& call, const View& matrix);

}  // namespace belay::solvers
