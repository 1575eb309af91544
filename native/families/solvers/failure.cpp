#include "families/solvers/failure.h"

#include <algorithm>

#include "base/error.h"

namespace belay::solvers {

void require_solvable_type(const char* subject, ElementType type) {
  if (type.code() != BELAY_F32 && type.code() != BELAY_F64) {
    fail(BELAY_ERROR_TYPE, "{} {}, but a solver needs f32 or f64", subject, type.name());
  }
}

SolverCall::SolverCall(Work& call, Method method, const matrices::Batch& matrix, const matrices::Batch& right_sides)
    : awaited_(call),
      message_{method,
               matrix.stack().type(),
               {matrix.count(), matrix.rows(), matrix.columns()},
               {right_sides.count(), right_sides.rows(), right_sides.columns()},
               std::max(matrix.columns(), right_sides.columns())} {}

std::string SolverCall::Operand::named(const char* role, uint64_t item) const {
  return count == 1 ? format_text("the {}x{} {}", rows, columns, role)
                    : format_text("item {} (of {}), a {}x{} {},", item, count, rows, columns, role);
}

std::string SolverCall::Message::operator()(uint64_t position, uint64_t /*detail*/) const {
  using kernels::Unsolvable;
  constexpr uint64_t kCauses = kernels::ItemFailures::kCauses;
  const uint64_t line = position % lines;
  const uint64_t item = position / lines / kCauses;
  const bool is_decomposition = method == Method::kEigenvalues || method == Method::kSvd;
  const std::string subject = matrix.named(is_decomposition ? "matrix" : "matrix of coefficients", item);
  const char* const defect = method == Method::kQr ? "rank-deficient" : "singular";
  const char* const noun = matrix.rows < matrix.columns ? "row" : "column";

  switch (static_cast<Unsolvable>(position / lines % kCauses)) {
    case Unsolvable::kMatrixNotFinite:
      return format_text("{} has a NaN or an infinity in column {}", subject, line);
    case Unsolvable::kRightSidesNotFinite:
      return format_text("{} has a NaN or an infinity in column {}", right_sides.named("matrix of right sides", item),
                         line);
    case Unsolvable::kBadPivot:
      return method == Method::kCholesky
                 ? format_text("{} is not positive definite: the pivot of column {} is not positive", subject, line)
                 : format_text("{} is {}: the pivot of {} {} is 0", subject, defect, noun, line);
    case Unsolvable::kNearlyDependent:
      return format_text("{} is {} to the precision of {}: {} {} is a linear combination of the others, up to rounding",
                         subject, defect, type.name(), noun, line);
    case Unsolvable::kNoConvergence:
      return format_text("the iteration for {} did not converge", subject);
    case Unsolvable::kOverflow:
      break;
  }
  return is_decomposition
             ? format_text("{} has {} that is too large for {}", subject,
                           method == Method::kSvd ? "a singular value" : "an eigenvalue", type.name())
             : format_text("column {} of the solutions{} has a value that is too large for {}", line,
                           std::max(matrix.count, right_sides.count) == 1 ? "" : format_text(" of item {}", item),
                           type.name());
}

}  // namespace belay::solvers
