// Expressions written as nested calls:
//
//   evaluate(stream, call(BELAY_OP_ADD, {call(BELAY_OP_EXP, {view}), 1.0}))
//
// A helper throws if its call fails.
#pragma once

#include <belay.h>

#include <cstdint>
#include <vector>

#include "reference/functions.h"

namespace belay::test {

// NOLINTBEGIN(google-explicit-constructor): the conversions are what lets an expression read like a formula.
struct Expression {
  Expression() = default;
  Expression(belay_view operand) { add_operand(operand); }
  Expression(double scalar) { add_scalar(scalar); }

  operator belay_expression() const { return {nodes.data(), nodes.size(), operands.data(), operands.size()}; }

  // For nodes with more than one use. Each returns the new node's index.
  uint32_t add_operand(belay_view operand);
  uint32_t add_scalar(double value);
  uint32_t add_cast(uint32_t input, belay_type type);
  uint32_t add_call(belay_op op, const std::vector<uint32_t>& inputs);

  std::vector<belay_node> nodes;
  std::vector<belay_view> operands;
};
// NOLINTEND(google-explicit-constructor)

Expression call(belay_op op, const std::vector<Expression>& inputs);
Expression cast(Expression input, belay_type type);

belay_view evaluate(belay_stream stream, const Expression& expression);

inline reference::Precision precision_of(belay_type type) {
  return type == BELAY_F32 ? reference::Precision::kSingle : reference::Precision::kDouble;
}

}  // namespace belay::test
