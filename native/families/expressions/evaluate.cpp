#include "families/expressions/evaluate.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "families/expressions/engine.h"
#include "families/matrices/copy.h"

namespace belay::expressions {
namespace {

// Each element is then read before it is written, by the one thread that writes it.
bool is_same_elements(const View& a, const View& b) {
  return a.data() == b.data() && a.rows() == b.rows() && a.columns() == b.columns() &&
         (a.rows() == 1 || a.row_stride() == b.row_stride()) &&
         (a.columns() == 1 || a.column_stride() == b.column_stride());
}

// Whether it would read its matrices against the grain. The first of full size decides.
bool lies_by_columns(const Plan& plan) {
  for (const Input& input : plan.inputs) {
    if (input.matrix && input.matrix->rows() == plan.rows && input.matrix->columns() == plan.columns) {
      return !input.matrix->has_contiguous_rows();
    }
  }
  return false;
}

ElementType result_type(belay_reduction kind, ElementType values) {
  const auto is_index = []<class Reducer>(Reducer, const char*) {
    return std::is_integral_v<typename Reducer::Result>;
  };
  return with_reducer<float>(kind, is_index) ? ElementType(BELAY_I64) : values;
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
         "the target is {} and the expression is {}x{}; each of its extents must be the target's, or 1", target.shape(),
         plan.rows, plan.columns);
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

View reduce(Work& work, Plan plan, belay_reduction kind, belay_per per, const Purpose& purpose) {
  const ElementType type = result_type(kind, plan.type());
  if (per != BELAY_PER_MATRIX && per != BELAY_PER_ROW && per != BELAY_PER_COLUMN) {
    fail(BELAY_ERROR_ARGUMENT, "{} is none of per matrix, per row and per column", per);
  }
  if (!plan.type().is_floating()) {
    fail(BELAY_ERROR_TYPE, "a reduction needs f32 or f64, but the values are {}; cast them first", plan.type().name());
  }
  const uint64_t rows = per == BELAY_PER_ROW ? plan.rows : 1;
  const uint64_t columns = per == BELAY_PER_COLUMN ? plan.columns : 1;
  const uint64_t length = (per == BELAY_PER_ROW ? 1 : plan.rows) * (per == BELAY_PER_COLUMN ? 1 : plan.columns);
  if (length == 0 && kind >= BELAY_REDUCE_MIN && kind <= BELAY_REDUCE_ARGMAX) {
    fail(BELAY_ERROR_SHAPE, "the values are {}x{}, and there is no least or greatest of none", plan.rows, plan.columns);
  }

  View result = View::allocate(work.stream(), type, rows, columns, purpose);
  if (result.empty()) {
    return result;
  }
  bool is_down_columns = per == BELAY_PER_COLUMN;
  if (per != BELAY_PER_MATRIX && lies_by_columns(plan)) {
    plan.transpose();
    is_down_columns = !is_down_columns;
  }
  engine_for<Engine>(work).reduce(work, {std::move(plan), kind, is_down_columns, result.count(), length, result});
  return result;
}

View dot(Work& work, const View& left, const View& right) {
  matrices::require_floating_pair(left, right);
  const auto is_vector = [](const View& view) { return view.rows() == 1 || view.columns() == 1; };
  if (!is_vector(left) || !is_vector(right) || left.count() != right.count()) {
    fail(BELAY_ERROR_SHAPE, "left is {} and right is {}; they must be vectors of one length", left.shape(),
         right.shape());
  }
  const auto as_row = [](const View& vector) { return vector.rows() == 1 ? vector : vector.transposed(); };
  constexpr std::array<belay_node, 3> kProducts{
      {{BELAY_OP_OPERAND, {0}, 0, 0}, {BELAY_OP_OPERAND, {1}, 0, 0}, {BELAY_OP_MULTIPLY, {0, 1}, 0, 0}}};
  return reduce(work, Plan(kProducts, std::array{as_row(left), as_row(right)}), BELAY_REDUCE_SUM, BELAY_PER_MATRIX);
}

}  // namespace belay::expressions
