#include "belay/solvers.h"

#include "capi/batch.h"
#include "capi/handles.h"
#include "capi/matrix_pair.h"
#include "capi/operation.h"
#include "families/solvers/solvers.h"

using namespace belay;
using namespace belay::capi;

belay_error* belay_solve(belay_stream stream, belay_view coefficients, belay_view right_sides,
                         belay_factorization factorization, belay_matrix* solutions) {
  return making("solve", stream, solutions, "solutions", [&](Operation& on) {
    const View a = on.view(coefficients, "the matrix of coefficients");
    return solvers::solve(on.work(), a, on.view(right_sides, "the matrix of right sides"), factorization);
  });
}

belay_error* belay_solve_batch(belay_stream stream, belay_batch coefficients, belay_batch right_sides,
                               belay_factorization factorization, belay_matrix* solutions) {
  return making("solve_batch", stream, solutions, "solutions", [&](Operation& on) {
    const matrices::Batch a = resolve_batch(on, coefficients, "the matrix of coefficients");
    return solvers::solve(on.work(), a, resolve_batch(on, right_sides, "the matrix of right sides"), factorization);
  });
}

belay_error* belay_least_squares(belay_stream stream, belay_view coefficients, belay_view right_sides,
                                 belay_matrix* solutions) {
  return making("least_squares", stream, solutions, "solutions", [&](Operation& on) {
    const View a = on.view(coefficients, "the matrix of coefficients");
    return solvers::least_squares(on.work(), a, on.view(right_sides, "the matrix of right sides"));
  });
}

belay_error* belay_eigen_symmetric(belay_stream stream, belay_view matrix, belay_eigensystem* eigensystem) {
  return making_two("eigen_symmetric", stream, eigensystem, "eigensystem",
                    [&](Operation& on) { return solvers::eigen_symmetric(on.work(), on.view(matrix, "the matrix")); });
}

belay_error* belay_svd(belay_stream stream, belay_view matrix, belay_svd_factors* factors) {
  return making_three("svd", stream, factors, "factors",
                      [&](Operation& on) { return solvers::svd(on.work(), on.view(matrix, "the matrix")); });
}
