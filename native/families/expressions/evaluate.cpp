#include "families/expressions/evaluate.h"

#include <utility>

#include "base/error.h"
#include "families/expressions/engine.h"
#include "families/matrices/copy.h"

namespace belay::expressions {
namespace {

// Each element is then read before it is written, by the one thread that writes it.
bool is_same_elements(const View& a, const View& b) {
  return a.data() == b.data() && a.type().bytes() == b.type().bytes() && a.rows() == b.rows() &&
         a.columns() == b.columns() && (a.rows() == 1 || a.row_stride() == b.row_stride()) &&
         (a.columns() == 1 || a.column_stride() == b.column_stride());
}

}  // namespace

View evaluate(Work& work, Plan plan) {
  View result = View::allocate(work.stream(), plan.type(), plan.rows, plan.columns, purposes::kMatrix);
  evaluate_into(work, result, std::move(plan));
  return result;
}

void evaluate_into(Work& work, const View& target, Plan plan) {
  if (plan.type() != target.type()) {
    fail(BELAY_ERROR_TYPE, "the target holds {} and the expression gives {}; cast the expression", target.type().name(),
         plan.type().name());
  }
  if ((plan.rows != target.rows() && plan.rows != 1) || (plan.columns != target.columns() && plan.columns != 1)) {
    fail(BELAY_ERROR_SHAPE,
         "the target is {} and the expression is {}x{}; each extent of the expression must equal the target's, or be 1",
         target.shape(), plan.rows, plan.columns);
  }
  if (target.empty()) {
    return;
  }
  if (const auto& only = plan.inputs.front().matrix;
      plan.steps.size() == 1 && only && only->count() == target.count()) {
    matrices::copy(work, target, *only);
    return;
  }

  for (Input& input : plan.inputs) {
    if (input.matrix && target.may_overlap(*input.matrix) && !is_same_elements(target, *input.matrix)) {
      input.matrix = matrices::snapshot(work, *input.matrix);
    }
  }
  plan.rows = target.rows();
  plan.columns = target.columns();
  if (target.has_contiguous_rows()) {
    engine_for<Engine>(work).assign(work, target, std::move(plan));
  } else {
    plan.transpose();
    engine_for<Engine>(work).assign(work, target.transposed(), std::move(plan));
  }
}

void convert_into(Work& work, const View& target, const View& source) {
  Plan plan(source);
  plan.cast_to(target.type());
  evaluate_into(work, target, std::move(plan));
}

}  // namespace belay::expressions
