#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "belay/expression.h"
#include "core/view.h"
#include "kernels/expressions/expression.h"

namespace belay::expressions {

struct Function {
  std::string_view name;
  unsigned arity;
  bool takes_floats;
  bool takes_integers;

  [[nodiscard]] bool takes(ElementType type) const { return type.is_floating() ? takes_floats : takes_integers; }
};

inline constexpr belay_op kFirstFunction = BELAY_OP_NEGATE;
inline constexpr size_t kFunctionCount = BELAY_OP_BIT_COUNT + 1 - kFirstFunction;

// Also for the cast. Null for anything else.
const Function* find_function(belay_op op);

// One value of the expression. Only an operand or a cast is ever of f16 or bf16.
struct Step {
  belay_op op;
  ElementType type;

  // Earlier steps. For an operand or a scalar, the first is its index among the plan's inputs.
  std::array<uint32_t, 3> arguments;
};

// A matrix, or else a scalar of its step's type.
struct Input {
  std::optional<View> matrix;
  kernels::Input scalar;
};

// An expression that is known to be valid, with a type for every value. The last step is the result.
struct Plan {
  // `scalar_type` is the result's, if the expression is made of scalars alone.
  Plan(std::span<const belay_node> nodes, std::span<const View> operands,
       ElementType scalar_type = ElementType(BELAY_F64));
  explicit Plan(const View& operand);

  [[nodiscard]] ElementType type() const { return steps.back().type; }

  // Converts the result.
  void cast_to(ElementType wanted);

  // Turns the result into a u8 that is 1 where it is not 0, and else 0.
  void test_for_non_zero();

  // Keeps only `count` rows of the result, from `first` on.
  void slice_rows(uint64_t first, uint64_t count);

  // Exchanges rows and columns throughout.
  void transpose();

  // As accesses of the next command.
  void declare_reads(Work& work) const;

  // Fills in each input as a kernel takes it, for a result of this shape.
  kernels::Domain bind(std::span<kernels::Input> bound) const;

  std::vector<Step> steps;
  std::vector<Input> inputs;
  uint64_t rows = 1;
  uint64_t columns = 1;
};

// The matrix, broadcast to a result of the given shape.
kernels::Input bind(const View& matrix, uint64_t rows, uint64_t columns);

}  // namespace belay::expressions
