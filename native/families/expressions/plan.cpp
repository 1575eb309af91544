#include "families/expressions/plan.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "families/expressions/scalar.h"
#include "kernels/expressions/functions.h"

namespace belay::expressions {
namespace {

static_assert(limits::kExpressionInputs == kernels::kMaxInputs);

constexpr auto kFunctions = [] {
  std::array<Function, kFunctionCount> all{};
  const auto add = [&](belay_op op, std::string_view name, unsigned arity, bool Function::* takes) {
    Function& function = all.at(static_cast<size_t>(op - kFirstFunction));
    function.name = name;
    function.arity = arity;
    function.*takes = true;
  };
#define BELAY_FOR_FLOATS(constant, name, arity, value) add(BELAY_OP_##constant, #name, arity, &Function::takes_floats);
#define BELAY_FOR_INTEGERS(constant, name, arity, value) \
  add(BELAY_OP_##constant, #name, arity, &Function::takes_integers);
  BELAY_FUNCTIONS(BELAY_FOR_FLOATS)
  BELAY_INTEGER_FUNCTIONS(BELAY_FOR_INTEGERS)
#undef BELAY_FOR_INTEGERS
#undef BELAY_FOR_FLOATS
  return all;
}();
static_assert(std::ranges::none_of(kFunctions, &std::string_view::empty, &Function::name), "a constant has no row");

constexpr Function kCast{"cast", 1, true, true};
constexpr std::array kOrdinals{"first", "second", "third"};

// Works out each node's shape and type from the leaves up, and then emits steps from the result down. A scalar has no
// type of its own, so it can be emitted only once its user is known; nodes that the result does not use are never
// emitted.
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
    const ElementType type = result.type.value_or(scalar_type);
    emit(nodes_.size() - 1, type.compute_type());
    plan_.cast_to(type);
  }

 private:
  struct Facts {
    std::optional<ElementType> type;  // none while only scalars are involved
    uint64_t rows = 1;
    uint64_t columns = 1;

    // By type code: the node's step plus 1, or 0 if not yet emitted. An untyped node may be needed in several types.
    std::array<uint16_t, ElementType::count() + 1> steps{};
  };

  [[nodiscard]] Facts inspect(const belay_node& node) const {
    const Function* const function = find_function(node.op);
    const bool is_integer = node.op == BELAY_OP_INTEGER;
    if (function == nullptr && node.op != BELAY_OP_OPERAND && !Scalar::is_scalar(node)) {
      fail(BELAY_ERROR_ARGUMENT, "node {}: {} is not an operation", facts_.size(), node.op);
    }
    const size_t leaf_inputs = is_integer ? 2 : (node.op == BELAY_OP_OPERAND ? 1 : 0);
    const size_t inputs = function != nullptr ? function->arity : leaf_inputs;
    if (std::ranges::any_of(std::span(node.inputs).subspan(inputs), [](uint32_t input) { return input != 0; }) ||
        (node.op != BELAY_OP_CAST && !is_integer && node.type != 0) ||
        (node.op != BELAY_OP_SCALAR && node.value != 0)) {
      fail(BELAY_ERROR_ARGUMENT, "node {} sets a member that its operation does not use", facts_.size());
    }
    if (function != nullptr) {
      return inspect_function(node, *function);
    }
    if (Scalar::is_scalar(node)) {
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
    } else if (facts.type) {
      require_defined(node.op, *facts.type);
    }
    // Broadcasting a column against a row can give far more elements than either has.
    if (facts.rows > limits::kArrayBytes / std::max<uint64_t>(facts.columns, 1)) {
      fail(BELAY_ERROR_LIMIT, "{} would have {}x{} elements, which is more than the limit of {}", function.name,
           facts.rows, facts.columns, limits::kArrayBytes);
    }
    return facts;
  }

  static void require_defined(belay_op op, ElementType type) {
    const Function& function = *find_function(op);
    // The next f32 would round back to the same short float.
    if (!function.takes(type) || (op == BELAY_OP_NEXTAFTER && type.is_short_float())) {
      fail(BELAY_ERROR_TYPE, "{} needs {}, but its input holds {}; cast it first", function.name,
           function.takes_floats ? "f32 or f64" : "integers", type.name());
    }
  }

  static void require_agreement(const Function& function, size_t first, const Facts& a, size_t second, const Facts& b) {
    if (a.type && b.type && a.type != b.type) {
      fail(BELAY_ERROR_TYPE, "the {} input of {} holds {} and the {} holds {}; cast one of them", kOrdinals[first],
           function.name, a.type->name(), kOrdinals[second], b.type->name());
    }
    const auto agree = [](uint64_t x, uint64_t y) { return x == y || x == 1 || y == 1; };
    if (!agree(a.rows, b.rows) || !agree(a.columns, b.columns)) {
      fail(BELAY_ERROR_SHAPE, "the {} input of {} is {}x{} and the {} is {}x{}; their extents must be equal, or 1",
           kOrdinals[first], function.name, a.rows, a.columns, kOrdinals[second], b.rows, b.columns);
    }
  }

  // If the node has a type, `type` is its compute type.
  uint32_t emit(size_t index, ElementType type) {
    uint16_t& known = facts_[index].steps[static_cast<size_t>(type.code())];
    if (known == 0) {
      known = static_cast<uint16_t>(converted(emit_anew(index, type), type) + 1);
    }
    return known - 1U;
  }

  // The step may be of another type than `type`.
  uint32_t emit_anew(size_t index, ElementType type) {
    const belay_node& node = nodes_[index];
    if (node.op == BELAY_OP_OPERAND) {
      const View& operand = operands_[node.inputs[0]];
      return add_step({node.op, operand.type(), {add_input({operand, {}})}});
    }
    if (Scalar::is_scalar(node)) {
      return add_scalar(Scalar(node), type);
    }
    if (node.op == BELAY_OP_CAST) {
      const belay_node& input = nodes_[node.inputs[0]];
      const ElementType untyped = Scalar::is_scalar(input) ? Scalar(input).exact_type() : ElementType(BELAY_F64);
      const ElementType source = facts_[node.inputs[0]].type.value_or(untyped);
      return converted(emit(node.inputs[0], source.compute_type()), ElementType(node.type));
    }
    if (!facts_[index].type && type.code() == BELAY_F32) {
      return emit(index, ElementType(BELAY_F64));
    }
    require_defined(node.op, type);
    Step step{node.op, type, {}};
    for (size_t argument = 0; argument < find_function(node.op)->arity; ++argument) {
      step.arguments[argument] = emit_argument(index, node.inputs[argument], type);
    }
    return add_step(step);
  }

  // A scalar that is compared with short floats is rounded as they were, so that a stored 0.1 equals 0.1.
  uint32_t emit_argument(size_t user, size_t index, ElementType type) {
    const std::optional<ElementType> stored = facts_[user].type;
    const bool compares = nodes_[user].op >= BELAY_OP_LESS && nodes_[user].op <= BELAY_OP_GREATER_EQUAL;
    if (compares && stored && stored->is_short_float() && Scalar::is_scalar(nodes_[index])) {
      return add_scalar(Scalar(nodes_[index]).rounded_to(*stored), type);
    }
    return emit(index, type);
  }

  uint32_t add_scalar(const Scalar& scalar, ElementType type) {
    kernels::Input input{};
    input.scalar = scalar.bits_as(type);
    return add_step({BELAY_OP_SCALAR, type, {add_input({std::nullopt, input})}});
  }

  uint32_t converted(uint32_t step, ElementType type) {
    return plan_.steps[step].type == type ? step : add_step({BELAY_OP_CAST, type, {step}});
  }

  uint32_t add_step(const Step& step) {
    plan_.steps.push_back(step);
    return static_cast<uint32_t>(plan_.steps.size() - 1);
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
  return is_known ? &kFunctions[static_cast<size_t>(op - kFirstFunction)] : nullptr;
}

Plan::Plan(std::span<const belay_node> nodes, std::span<const View> operands, ElementType scalar_type) {
  Planner(nodes, operands, *this).emit_result(scalar_type);
}

Plan::Plan(const View& operand)
    : steps{{BELAY_OP_OPERAND, operand.type(), {}}},
      inputs{{operand, {}}},
      rows(operand.rows()),
      columns(operand.columns()) {}

void Plan::cast_to(ElementType wanted) {
  const auto last = static_cast<uint32_t>(steps.size() - 1);
  const bool undoes_widening = wanted.is_short_float() && type() == wanted.compute_type() &&
                               steps[last].op == BELAY_OP_CAST && steps[last].arguments[0] == last - 1 &&
                               steps[last - 1].type == wanted;
  if (undoes_widening) {
    steps.pop_back();
  } else if (type() != wanted) {
    steps.push_back({BELAY_OP_CAST, wanted, {last}});
  }
}

// With no scalar, since the plan may have no room for another input.
void Plan::test_for_non_zero() {
  cast_to(type().compute_type());
  const auto value = static_cast<uint32_t>(steps.size() - 1);
  steps.push_back({BELAY_OP_LESS, type(), {value, value}});  // 0, whatever the value
  steps.push_back({BELAY_OP_NOT_EQUAL, type(), {value, value + 1}});
  cast_to(ElementType(BELAY_U8));
}

void Plan::slice_rows(uint64_t first, uint64_t count) {
  for (Input& input : inputs) {
    if (input.matrix && input.matrix->rows() == rows) {
      input.matrix = input.matrix->slice_rows(first, count);
    }
  }
  rows = count;
}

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
