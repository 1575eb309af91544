// Expressions and reductions.
#include <vector>

#include "base/limits.h"
#include "capi/handles.h"
#include "families/expressions/evaluate.h"

using namespace belay;
using namespace belay::capi;
using expressions::Plan;

namespace {

Plan plan_of(const OnStream& on, const belay_expression& expression, ElementType scalar_type = ElementType(BELAY_F64)) {
  if (expression.operand_count > limits::kExpressionInputs) {
    fail(BELAY_ERROR_LIMIT,
         "the expression has {} matrices, which is more than the limit of {}; evaluate part of it first",
         expression.operand_count, limits::kExpressionInputs);
  }
  std::vector<View> operands;
  operands.reserve(expression.operand_count);
  for (const belay_view& operand : required(expression.operands, expression.operand_count, "operands")) {
    operands.push_back(on.view(operand, "a matrix of the expression"));
  }
  return {required(expression.nodes, expression.node_count, "nodes"), operands, scalar_type};
}

}  // namespace

belay_error* belay_evaluate(belay_stream stream, belay_expression expression, belay_matrix* result) {
  return making_matrix("evaluate", stream, result, "result",
                       [&](const OnStream& on) { return expressions::evaluate(on.stream(), plan_of(on, expression)); });
}

belay_error* belay_evaluate_into(belay_stream stream, belay_view target, belay_expression expression) {
  return guarded("evaluate_into", [&] {
    const OnStream on(stream);
    const View view = on.view(target, "the target matrix");
    expressions::evaluate_into(
        on.stream(), view, plan_of(on, expression, view.type().is_floating() ? view.type() : ElementType(BELAY_F64)));
  });
}

belay_error* belay_reduce(belay_stream stream, belay_view source, belay_reduction reduction, belay_per per,
                          belay_matrix* result) {
  return making_matrix("reduce", stream, result, "result", [&](const OnStream& on) {
    return expressions::reduce(on.stream(), Plan(on.view(source, "the source matrix")), reduction, per);
  });
}

belay_error* belay_reduce_expression(belay_stream stream, belay_expression source, belay_reduction reduction,
                                     belay_per per, belay_matrix* result) {
  return making_matrix("reduce_expression", stream, result, "result", [&](const OnStream& on) {
    return expressions::reduce(on.stream(), plan_of(on, source), reduction, per);
  });
}

belay_error* belay_dot(belay_stream stream, belay_view left, belay_view right, belay_matrix* result) {
  return making_matrix("dot", stream, result, "result", [&](const OnStream& on) {
    const View a = on.view(left, "the left matrix");
    return expressions::dot(on.stream(), a, on.view(right, "the right matrix"));
  });
}
