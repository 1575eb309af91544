#pragma once

#include <cstdint>

#include "base/element_type.h"
#include "belay/expression.h"

namespace belay::expressions {

// A number in an expression, which has no type until it is used.
class Scalar {
 public:
  static bool is_scalar(const belay_node& node) { return node.op == BELAY_OP_SCALAR || node.op == BELAY_OP_INTEGER; }

  explicit Scalar(const belay_node& node);

  // f64, unless only a 64-bit integer holds it.
  [[nodiscard]] ElementType exact_type() const;

  // The nearest f16 or bf16.
  [[nodiscard]] Scalar rounded_to(ElementType type) const;

  // The element's bytes, at the start of the result. Refuses a number that an integer type cannot represent.
  [[nodiscard]] uint64_t bits_as(ElementType type) const;

 private:
  [[nodiscard]] bool is_beyond_doubles() const;

  ElementType given_type_{BELAY_F64};
  double value_;       // the nearest
  uint64_t bits_ = 0;  // if it was given as an integer
};

}  // namespace belay::expressions
