#include "families/expressions/plan.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "kernels/expressions/functions.h"

namespace belay::expressions {
namespace {

static_assert(limits::kExpressionInputs == kernels::kMaxInputs);

#define BELAY_ROW(constant, name, arity, value) std::pair<belay_op, Function>{BELAY_OP_##constant, {#name, arity}},
constexpr std::array kFunctions{BELAY_FUNCTIONS(BELAY_ROW)};
#undef BELAY_ROW
static_assert(std::ranges::all_of(kFunctions,
                                  [](const auto& row) {
                                    return row.first - kFirstFunction == &row - kFunctions.data();
                                  }),
              "the table must be in the constants' order");

constexpr Function kCast{"cast", 1};
constexpr std::array kOrdinals{"first", "second", "third"};

// Works out each node's shape and type from the leaves up, and then emits steps from the result down. A scalar has no
// type of its own, so it can be emitted only once its user is known; nodes that the result does not use never are.
class Planner {
 public:
  Planner(std::span<const belay_node> nodes, std::span<const View> operands, Plan& plan)
      : nodes_(nodes), operands_(operands), plan_(plan) {
    if (nodes.empty()) {
      fail(BELAY_ERROR_ARGUMENT, "the expression has no nodes");
    }
    if (nodes.size() > limits::kExpressionNodes) {
      fail(BELAY_ERROR_LIMIT,
           "the expression has {} nodes, which is more than the limit of {}; evaluate part of it first", nodes.size(),
           limits::kExpressionNodes);
    }
    facts_.reserve(nodes.size());
    for (const belay_node& node : nodes) {
      facts_.push_back(inspect(node));
    }
  }

  void emit_result(ElementType scalar_type) {
    const Facts& result = facts_.back();
    plan_.rows = result.rows;
    plan_.columns = result.columns;
    plan_.steps.reserve(nodes_.size() + 1);
    plan_.inputs.reserve(std::min<size_t>(nodes_.size(), 4));
    emit(nodes_.size() - 1, result.type.value_or(scalar_type));
  }

 private:
  struct Facts {
    std::optional<ElementType> type;  // none while only scalars are involved
    uint64_t rows = 1;
    uint64_t columns = 1;

    // Its step, and for a node without a type, the second step that gives it as f32.
    std::array<std::optional<uint32_t>, 2> steps{};
  };

  [[nodiscard]] Facts inspect(const belay_node& node) const {
    const Function* const function = find_function(node.op);
    if (function == nullptr && node.op != BELAY_OP_OPERAND && node.op != BELAY_OP_SCALAR) {
      fail(BELAY_ERROR_ARGUMENT, "node {}: {} is not an operation", facts_.size(), node.op);
    }
    const size_t inputs = function != nullptr ? function->arity : (node.op == BELAY_OP_OPERAND ? 1 : 0);
    if (std::ranges::any_of(std::span(node.inputs).subspan(inputs), [](uint32_t input) { return input != 0; }) ||
        (node.op != BELAY_OP_CAST && node.type != 0) || (node.op != BELAY_OP_SCALAR && node.value != 0)) {
      fail(BELAY_ERROR_ARGUMENT, "node {} sets a member that its operation does not use", facts_.size());
    }
    if (function != nullptr) {
      return inspect_function(node, *function);
    }
    if (node.op == BELAY_OP_SCALAR) {
      return {};
    }
    if (node.inputs[0] >= operands_.size()) {
      fail(BELAY_ERROR_INDEX, "node {} uses operand {}, but there are {}", facts_.size(), node.inputs[0],
           operands_.size());
    }
    const View& operand = operands_[node.inputs[0]];
    return {operand.type(), operand.rows(), operand.columns()};
  }

  [[nodiscard]] Facts inspect_function(const belay_node& node, const Function& function) const {
    Facts facts;
    for (size_t index = 0; index < function.arity; ++index) {
      if (node.inputs[index] >= facts_.size()) {
        fail(BELAY_ERROR_INDEX, "node {} ({}) uses node {}, which does not come before it", facts_.size(),
             function.name, node.inputs[index]);
      }
      const Facts& input = facts_[node.inputs[index]];
      for (size_t earlier = 0; earlier < index; ++earlier) {
        require_agreement(function, earlier, facts_[node.inputs[earlier]], index, input);
      }
      facts = {input.type ? input.type : facts.type, input.rows == 1 ? facts.rows : input.rows,
               input.columns == 1 ? facts.columns : input.columns};
    }
    if (node.op == BELAY_OP_CAST) {
      facts.type = ElementType(node.type);
    } else if (facts.type && !facts.type->is_floating()) {
      fail(BELAY_ERROR_TYPE, "{} needs f32 or f64, but its input holds {}; cast it first", function.name,
           facts.type->name());
    }
    // A column against a row can be far larger than either.
    if (facts.rows > limits::kArrayBytes / std::max<uint64_t>(facts.columns, 1)) {
      fail(BELAY_ERROR_LIMIT, "{} would have {}x{} elements, which is more than the limit of {}", function.name,
           facts.rows, facts.columns, limits::kArrayBytes);
    }
    return facts;
  }

  static void require_agreement(const Function& function, size_t first, const Facts& a, size_t second, const Facts& b) {
    if (a.type && b.type && a.type != b.type) {
      fail(BELAY_ERROR_TYPE, "the {} input of {} holds {} and the {} holds {}; cast one of them", kOrdinals[first],
           function.name, a.type->name(), kOrdinals[second], b.type->name());
    }
    const auto agree = [](uint64_t x, uint64_t y) { return x == y || x == 1 || y == 1; };
    if (!agree(a.rows, b.rows) || !agree(a.columns, b.columns)) {
      fail(BELAY_ERROR_SHAPE, "the {} input of {} is {}x{} and the {} is {}x{}; each extent must be equal, or 1",
           kOrdinals[first], function.name, a.rows, a.columns, kOrdinals[second], b.rows, b.columns);
    }
  }

  // `type` is the node's own, if it has one.
  uint32_t emit(size_t index, ElementType type) {
    const bool narrowed = !facts_[index].type && type.code() == BELAY_F32;
    std::optional<uint32_t>& known = facts_[index].steps[narrowed ? 1 : 0];
    if (!known) {
      const Step step = step_for(index, type, narrowed);
      known = static_cast<uint32_t>(plan_.steps.size());
      plan_.steps.push_back(step);
    }
    return *known;
  }

  Step step_for(size_t index, ElementType type, bool narrowed) {
    const belay_node& node = nodes_[index];
    const ElementType f64(BELAY_F64);
    if (node.op == BELAY_OP_OPERAND) {
      return {node.op, type, {add_input({operands_[node.inputs[0]], {}})}};
    }
    if (node.op == BELAY_OP_SCALAR) {
      kernels::Input scalar{};
      if (narrowed) {
        scalar.scalar_f32 = static_cast<float>(node.value);
      } else {
        scalar.scalar_f64 = node.value;
      }
      return {node.op, type, {add_input({std::nullopt, scalar})}};
    }
    if (narrowed) {
      return {BELAY_OP_CAST, type, {emit(index, f64)}};
    }
    Step step{node.op, type, {}};
    for (size_t argument = 0; argument < find_function(node.op)->arity; ++argument) {
      const uint32_t input = node.inputs[argument];
      step.arguments[argument] = emit(input, node.op == BELAY_OP_CAST ? facts_[input].type.value_or(f64) : type);
    }
    return step;
  }

  uint32_t add_input(Input input) {
    if (plan_.inputs.size() == limits::kExpressionInputs) {
      fail(BELAY_ERROR_LIMIT,
           "the expression has more matrices and scalars than the limit of {}; evaluate part of it first",
           limits::kExpressionInputs);
    }
    plan_.inputs.push_back(std::move(input));
    return static_cast<uint32_t>(plan_.inputs.size() - 1);
  }

  std::span<const belay_node> nodes_;
  std::span<const View> operands_;
  Plan& plan_;
  std::vector<Facts> facts_;
};

}  // namespace

const Function* find_function(belay_op op) {
  if (op == BELAY_OP_CAST) {
    return &kCast;
  }
  const bool is_known = op >= kFirstFunction && op - kFirstFunction < std::ssize(kFunctions);
  return is_known ? &kFunctions[static_cast<size_t>(op - kFirstFunction)].second : nullptr;
}

Plan::Plan(std::span<const belay_node> nodes, std::span<const View> operands, ElementType scalar_type) {
  Planner(nodes, operands, *this).emit_result(scalar_type);
}

Plan::Plan(const View& operand)
    : steps{{BELAY_OP_OPERAND, operand.type(), {}}},
      inputs{{operand, {}}},
      rows(operand.rows()),
      columns(operand.columns()) {}

void Plan::transpose() {
  std::swap(rows, columns);
  for (Input& input : inputs) {
    if (input.matrix) {
      input.matrix = input.matrix->transposed();
    }
  }
}

void Plan::declare_reads(Work& work) const {
  for (const Input& input : inputs) {
    if (input.matrix) {
      work.declare(input.matrix->read());
    }
  }
}

kernels::Domain Plan::bind(std::span<kernels::Input> bound) const {
  kernels::Domain domain{rows * columns, columns, true};
  for (size_t index = 0; index < inputs.size(); ++index) {
    const Input& input = inputs[index];
    bound[index] = input.matrix ? expressions::bind(*input.matrix, rows, columns) : input.scalar;
    domain.is_dense = domain.is_dense && (!input.matrix || bound[index].is_dense());
  }
  return domain;
}

kernels::Input bind(const View& matrix, uint64_t rows, uint64_t columns) {
  if (matrix.rows() == rows && matrix.columns() == columns && matrix.is_contiguous()) {
    return {{matrix.data()}, 0, kernels::Input::kDense};
  }
  return {{matrix.data()},
          matrix.rows() == 1 ? 0 : matrix.row_stride(),
          matrix.columns() == 1 ? 0 : matrix.column_stride()};
}

}  // namespace belay::expressions
