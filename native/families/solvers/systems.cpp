// Linear systems: square ones, and least squares.
#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "families/matrices/copy.h"
#include "families/matrices/fill.h"
#include "families/solvers/engine.h"
#include "families/solvers/failure.h"
#include "families/solvers/solvers.h"
#include "families/solvers/steps.h"
#include "families/solvers/tall_qr.h"

namespace belay::solvers {
namespace {

using kernels::Unsolvable;
using matrices::Batch;

// Up to these orders one team of threads solves a system. A batch has others to keep the rest of the device busy.
constexpr uint64_t kMaxSmallOrder = 128;
constexpr uint64_t kMaxSmallOrderInBatch = 512;

// Each part of the right sides pays for a factorization of its own.
constexpr uint64_t kMinPartWidth = 16;

void require_system(const Batch& coefficients, const Batch& right_sides) {
  matrices::require_same_type("the matrix of coefficients", coefficients.stack(), "the matrix of right sides",
                              right_sides.stack());
  require_solvable_type("the coefficients and the right sides hold", coefficients.stack().type());
  if (coefficients.rows() != right_sides.rows()) {
    fail(BELAY_ERROR_SHAPE,
         "the coefficients are {} and the right sides are {}; they must have the same number of rows",
         coefficients.shape(), right_sides.shape());
  }
  if (coefficients.count() != right_sides.count() && coefficients.count() != 1 && right_sides.count() != 1) {
    fail(BELAY_ERROR_SHAPE, "the coefficients are {} and the right sides are {}; their counts must be equal, or 1",
         coefficients.shape(), right_sides.shape());
  }
}

struct SquareSystems {
  Batch coefficients;
  Batch right_sides;
  Batch solutions;
  Method method;
  kernels::ItemFailures failures;

  [[nodiscard]] std::array<Access, 3> accesses() const {
    return {coefficients.stack().read(), right_sides.stack().read(), solutions.stack().overwrite()};
  }
};

void solve_small(Work& work, const SquareSystems& all) {
  const uint64_t order = all.coefficients.rows();
  const uint64_t width = all.right_sides.columns();
  const uint64_t part_width = std::min(width, std::max(order, kMinPartWidth));
  const uint64_t parts_per_item = divide_up(width, part_width);
  const AnySmallSystems systems = with_floating(all.solutions.stack().type(), [&]<class T>(T) -> AnySmallSystems {
    return kernels::SmallSystems<T>{.coefficients = all.coefficients.strided<const T>(),
                                    .right_sides = all.right_sides.strided<const T>(),
                                    .solutions = all.solutions.strided<T>(),
                                    .is_symmetric = all.method == Method::kCholesky,
                                    .order = static_cast<uint32_t>(order),
                                    .part_width = static_cast<uint32_t>(part_width),
                                    .width = width,
                                    .parts_per_item = parts_per_item,
                                    .failures = all.failures};
  });
  engine_for<Engine>(work).solve_small(work, systems, all.solutions.count() * parts_per_item, all.accesses());
}

void solve_large(Work& work, const SquareSystems& all, uint64_t item) {
  const auto& engine = engine_for<Engine>(work);
  const Steps steps(work, {all.failures.first, all.failures.lines, item});
  const uint64_t order = all.coefficients.rows();
  const Lu lu{steps.matrix(order, order), steps.integers(order)};
  const View sides = steps.matrix(order, all.right_sides.columns());
  const View status = steps.integers(1);

  Operand matrix{all.coefficients[item], all.method == Method::kCholesky};
  matrix.rows = matrix.is_symmetric ? steps.scales_of_diagonal(matrix.source) : steps.scales_of(matrix, BELAY_PER_ROW);
  matrix.columns = matrix.is_symmetric ? matrix.rows : steps.scales_of(matrix, BELAY_PER_COLUMN);
  steps.load(lu.factors, matrix, Unsolvable::kMatrixNotFinite);
  steps.load(sides, {.source = all.right_sides[item], .rows = matrix.rows}, Unsolvable::kRightSidesNotFinite);

  matrix.is_symmetric ? engine.factor_cholesky(work, lu.factors, status) : engine.factor_lu(work, lu, status);
  steps.report_status(status, Unsolvable::kBadPivot);
  const auto solve = [&](Transpose transpose, const View& target) {
    matrix.is_symmetric ? engine.solve_cholesky(work, lu.factors, target)
                        : engine.solve_lu(work, lu, transpose, target);
  };
  steps.test_for_singularity(matrix, solve);
  solve(Transpose::kNo, sides);
  steps.store(all.solutions[item], sides, {.factors = matrix.columns});
}

View solve_square(Work& call, const Batch& coefficients, const Batch& right_sides, belay_factorization factorization,
                  uint64_t max_small_order) {
  if (factorization != BELAY_FACTORIZATION_LU && factorization != BELAY_FACTORIZATION_CHOLESKY) {
    fail(BELAY_ERROR_ARGUMENT, "{} is not a factorization", factorization);
  }
  require_system(coefficients, right_sides);
  const uint64_t order = coefficients.rows();
  if (coefficients.columns() != order) {
    fail(BELAY_ERROR_SHAPE, "the coefficients are {} and the right sides are {}; the coefficients must be square",
         coefficients.shape(), right_sides.shape());
  }
  const uint64_t count = std::max(coefficients.count(), right_sides.count());
  if (order > limits::kArrayBytes / count) {
    fail(BELAY_ERROR_LIMIT, "{} solutions of {} rows are more than one array can hold", count, order);
  }
  View solutions = View::allocate(call.stream(), coefficients.stack().type(), count * order, right_sides.columns(),
                                  purposes::kMatrix);
  if (solutions.empty()) {
    return solutions;
  }

  const Method method = factorization == BELAY_FACTORIZATION_LU ? Method::kLu : Method::kCholesky;
  SolverCall solving(call, method, coefficients, right_sides);
  const SquareSystems all{coefficients, right_sides, Batch(solutions, count, false), method, solving.failures()};
  if (order <= max_small_order) {
    solve_small(solving.work(), all);
  } else {
    solving.work().add_steps(count, all.accesses(), [all](Work& work, uint64_t item) { solve_large(work, all, item); });
  }
  solving.finish();
  return solutions;
}

// By QR of the coefficients, or of their transpose if they are wide. Only the lines that become R's columns are scaled,
// since scaling the others would change the solution; unless the system is square.
void fit(Work& work, const Steps& steps, const View& solutions, const View& coefficients, const View& right_sides) {
  const auto& engine = engine_for<Engine>(work);
  const bool is_wide = coefficients.rows() < coefficients.columns();
  const auto [rank, length] = std::minmax({coefficients.rows(), coefficients.columns()});
  const View tall = steps.matrix(length, rank);
  const View sides = steps.zeros(length, right_sides.columns());

  Operand matrix{coefficients};
  if (coefficients.rows() == rank) {
    matrix.rows = steps.scales_of(matrix, BELAY_PER_ROW);
  }
  if (coefficients.columns() == rank) {
    matrix.columns = steps.scales_of(matrix, BELAY_PER_COLUMN);
  }
  steps.load(is_wide ? tall.transposed() : tall, matrix, Unsolvable::kMatrixNotFinite);
  steps.load(sides.slice_rows(0, right_sides.rows()), {.source = right_sides, .rows = matrix.rows},
             Unsolvable::kRightSidesNotFinite);

  const TallQr qr(work, tall);
  const Lu r{qr.r(), steps.integers(rank)};  // which is its own U, with no rows exchanged
  matrices::fill_range(work, r.pivots, 1, 1);
  const auto solve = [&](Transpose transpose, const View& target) { engine.solve_lu(work, r, transpose, target); };
  steps.test_rank(qr.r(), coefficients.type(), length, solve);
  if (is_wide) {
    solve(Transpose::kYes, sides.slice_rows(0, rank));
    qr.multiply_by_q(work, Transpose::kNo, sides);
  } else {
    qr.multiply_by_q(work, Transpose::kYes, sides);
    solve(Transpose::kNo, sides.slice_rows(0, rank));
  }
  steps.store(solutions, sides.slice_rows(0, solutions.rows()), {.factors = matrix.columns});
}

}  // namespace

View solve(Work& call, const View& coefficients, const View& right_sides, belay_factorization factorization) {
  return solve_square(call, Batch(coefficients), Batch(right_sides), factorization, kMaxSmallOrder);
}

View solve(Work& call, const Batch& coefficients, const Batch& right_sides, belay_factorization factorization) {
  return solve_square(call, coefficients, right_sides, factorization, kMaxSmallOrderInBatch);
}

View least_squares(Work& call, const View& coefficients, const View& right_sides) {
  require_system(Batch(coefficients), Batch(right_sides));
  View solutions = View::allocate(call.stream(), coefficients.type(), coefficients.columns(), right_sides.columns(),
                                  purposes::kMatrix);
  if (coefficients.empty() || right_sides.empty()) {
    return solutions;
  }
  SolverCall solving(call, Method::kQr, Batch(coefficients), Batch(right_sides));
  fit(solving.work(), Steps(solving.work(), solving.failures()), solutions, coefficients, right_sides);
  solving.finish();
  return solutions;
}

}  // namespace belay::solvers
