// Element-wise expressions, each run as one pass over memory. belay/functions.hpp has their operators and functions.
#ifndef BELAY_EXPRESSION_HPP
#define BELAY_EXPRESSION_HPP

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <optional>
#include <type_traits>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "belay/expression.h"
#include "belay/matrix.hpp"

namespace belay::inline v1 {

namespace detail {
struct ExprAccess;
}

// An immutable value. Nothing is computed, checked or read until it is evaluated, assigned or reduced.
class [[nodiscard]] Expr {
 public:
  // NOLINTBEGIN(google-explicit-constructor): so that 2 * matrix is an expression
  Expr(double value) : Expr(Node{.op = BELAY_OP_SCALAR, .value = value}) {}
  template <std::integral Integer>
  Expr(Integer value)
      : Expr(Node{.op = BELAY_OP_INTEGER,
                  .type = std::is_signed_v<Integer> ? BELAY_I64 : BELAY_U64,
                  .bits = static_cast<uint64_t>(value)}) {}
  Expr(MatrixView operand) : Expr(Node{.op = BELAY_OP_OPERAND, .operand = operand.raw()}) {}
  Expr(const Matrix& operand) : Expr(operand.view()) {}

  // Keeps a temporary, such as a product, for as long as any expression uses it.
  Expr(Matrix&& operand)
      : Expr(Node{.op = BELAY_OP_OPERAND, .operand = operand.view().raw(), .kept = std::move(operand)}) {}
  // NOLINTEND(google-explicit-constructor)

  // Any function of belay_op. `type` is the result type of a cast, and 0 for any other operation.
  Expr(belay_op op, std::initializer_list<const Expr*> inputs, belay_type type = 0) {
    Node node{.op = op, .type = type};
    std::unordered_set<const Node*> present;
    for (const Expr* input : inputs) {
      node.inputs.push_back(&input->result());
      for (const auto& part : input->nodes_) {
        if (present.insert(part.get()).second) {
          nodes_.push_back(part);
        }
      }
    }
    nodes_.push_back(std::make_shared<const Node>(std::move(node)));
  }

 private:
  friend struct detail::ExprAccess;

  // The view, if the expression is only that view.
  std::optional<MatrixView> operand() const {
    return result().op == BELAY_OP_OPERAND ? std::optional(MatrixView(result().operand)) : std::nullopt;
  }

  // The arrays that a belay_expression points to.
  struct Arrays {
    std::vector<belay_node> nodes;
    std::vector<belay_view> operands;

    belay_expression raw() const { return {nodes.data(), nodes.size(), operands.data(), operands.size()}; }
  };

  Arrays to_arrays() const {
    Arrays arrays;
    std::unordered_map<const Node*, uint32_t> indices;
    for (const auto& node : nodes_) {
      belay_node added{node->op, {}, node->type, node->value};
      if (node->op == BELAY_OP_OPERAND) {
        added.inputs[0] = place_among(arrays.operands, node->operand);
      } else if (node->op == BELAY_OP_INTEGER) {
        added.inputs[0] = static_cast<uint32_t>(node->bits);
        added.inputs[1] = static_cast<uint32_t>(node->bits >> 32);
      }
      for (size_t i = 0; i < std::min(node->inputs.size(), std::size(added.inputs)); ++i) {
        added.inputs[i] = indices.at(node->inputs[i]);
      }
      indices.emplace(node.get(), static_cast<uint32_t>(arrays.nodes.size()));
      arrays.nodes.push_back(added);
    }
    return arrays;
  }

  struct Node {
    belay_op op = 0;
    belay_type type = 0;
    double value = 0;
    uint64_t bits = 0;
    belay_view operand{};
    Matrix kept{};
    std::vector<const Node*> inputs{};
  };

  explicit Expr(Node&& leaf) : nodes_{std::make_shared<const Node>(std::move(leaf))} {}

  const Node& result() const {
    if (nodes_.empty()) {
      throw Error(ErrorCode::kArgument, "the expression has been moved from");
    }
    return *nodes_.back();
  }

  // A view that is named twice is one operand.
  static uint32_t place_among(std::vector<belay_view>& operands, const belay_view& view) {
    uint32_t place = 0;
    while (place < operands.size() && std::memcmp(&operands[place], &view, sizeof view) != 0) {
      ++place;
    }
    if (place == operands.size()) {
      operands.push_back(view);
    }
    return place;
  }

  // Each node once, after its inputs, with the result last. A list and not a tree, so that no depth exhausts the stack.
  std::vector<std::shared_ptr<const Node>> nodes_;
};

struct detail::ExprAccess {
  static std::optional<MatrixView> operand(const Expr& expression) { return expression.operand(); }
  static auto arrays(const Expr& expression) { return expression.to_arrays(); }
};

inline Matrix evaluate(const Stream& stream, const Expr& expression) {
  return detail::make<Matrix>(belay_evaluate, stream.raw(), detail::ExprAccess::arrays(expression).raw());
}

// The target may be among the operands.
inline void assign(const Stream& stream, MatrixView target, const Expr& expression) {
  const std::optional<MatrixView> source = detail::ExprAccess::operand(expression);
  if (source && source->rows() == target.rows() && source->columns() == target.columns()) {
    check(belay_matrix_copy(stream.raw(), target.raw(), source->raw()));
  } else {
    check(belay_evaluate_into(stream.raw(), target.raw(), detail::ExprAccess::arrays(expression).raw()));
  }
}

}  // namespace belay::inline v1

#endif
