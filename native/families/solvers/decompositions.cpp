// Eigenvectors and singular values.
#include <algorithm>

#include "base/error.h"
#include "families/matrices/copy.h"
#include "families/solvers/engine.h"
#include "families/solvers/failure.h"
#include "families/solvers/solvers.h"
#include "families/solvers/steps.h"
#include "families/solvers/tall_qr.h"

namespace belay::solvers {
namespace {

View new_result(const Work& call, const View& like, uint64_t rows, uint64_t columns) {
  return View::allocate(call.stream(), like.type(), rows, columns, purposes::kMatrix);
}

// Scales the whole matrix alike, so that no square overflows. Returns the scale.
kernels::Scales load_whole(const Steps& steps, const View& target, Operand matrix) {
  matrix.rows = steps.scales_of(matrix, BELAY_PER_MATRIX);
  steps.load(target, matrix, kernels::Unsolvable::kMatrixNotFinite);
  return matrix.rows;
}

// A matrix that is not square is first reduced to its R.
Svd svd_of_tall(Work& work, const Steps& steps, const View& tall) {
  const auto& engine = engine_for<Engine>(work);
  const uint64_t order = tall.columns();
  const SquareSvd square{steps.matrix(order, order), steps.matrix(1, order), steps.matrix(order, order)};
  const View status = steps.integers(1);
  View u = square.u;
  if (tall.rows() == order) {
    engine.find_svd(work, tall, square, status);
  } else {
    const TallQr qr(work, tall);
    engine.find_svd(work, qr.r(), square, status);
    u = steps.zeros(tall.rows(), order);
    matrices::copy(work, u.slice_rows(0, order), square.u);
    qr.multiply_by_q(work, Transpose::kNo, u);
  }
  steps.report_status(status, kernels::Unsolvable::kNoConvergence);
  return {u, square.values, square.vt};
}

}  // namespace

Eigensystem eigen_symmetric(Work& call, const View& matrix) {
  require_solvable_type("the matrix holds", matrix.type());
  const uint64_t order = matrix.rows();
  if (matrix.columns() != order) {
    fail(BELAY_ERROR_SHAPE, "the matrix is {}, but must be square", matrix.shape());
  }
  Eigensystem result{new_result(call, matrix, 1, order), new_result(call, matrix, order, order)};
  if (matrix.empty()) {
    return result;
  }

  SolverCall solving(call, Method::kEigenvalues, matrices::Batch(matrix), matrices::Batch(matrix));
  const Steps steps(solving.work(), solving.failures());
  const View vectors = steps.matrix(order, order);
  const View values = steps.matrix(1, order);
  const View status = steps.integers(1);
  const kernels::Scales scale = load_whole(steps, vectors, {.source = matrix, .is_symmetric = true});
  engine_for<Engine>(call).find_eigensystem(solving.work(), vectors, values, status);
  steps.report_status(status, kernels::Unsolvable::kNoConvergence);
  const uint64_t* const places = steps.places_of(values, BELAY_ORDER_ASCENDING);
  steps.store(result.values, values, {.divisors = scale, .places = places});
  steps.store(result.vectors, vectors, {.leaders = steps.leaders_of_columns(vectors), .places = places});
  solving.finish();
  return result;
}

Svd svd(Work& call, const View& matrix) {
  require_solvable_type("the matrix holds", matrix.type());
  const auto [order, length] = std::minmax({matrix.rows(), matrix.columns()});
  Svd result{new_result(call, matrix, matrix.rows(), order), new_result(call, matrix, 1, order),
             new_result(call, matrix, order, matrix.columns())};
  if (matrix.empty()) {
    return result;
  }

  SolverCall solving(call, Method::kSvd, matrices::Batch(matrix), matrices::Batch(matrix));
  const Steps steps(solving.work(), solving.failures());
  const bool is_wide = matrix.rows() < matrix.columns();
  const View tall = steps.matrix(length, order);
  const kernels::Scales scale = load_whole(steps, is_wide ? tall.transposed() : tall, {matrix});
  const Svd found = svd_of_tall(solving.work(), steps, tall);
  const View left = is_wide ? found.vt.transposed() : found.u;
  const View right = is_wide ? found.u : found.vt.transposed();
  const uint64_t* const leaders = steps.leaders_of_columns(right);
  const uint64_t* const places = steps.places_of(found.singular_values, BELAY_ORDER_DESCENDING);
  steps.store(result.u, left, {.leaders = leaders, .places = places});
  steps.store(result.singular_values, found.singular_values, {.divisors = scale, .places = places});
  steps.store(result.vt.transposed(), right, {.leaders = leaders, .places = places});
  solving.finish();
  return result;
}

}  // namespace belay::solvers
