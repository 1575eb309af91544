#include "families/expressions/scalar.h"

#include <cmath>

#include "base/error.h"
#include "families/matrices/fill.h"

namespace belay::expressions {

Scalar::Scalar(const belay_node& node) : value_(node.value) {
  if (node.op != BELAY_OP_INTEGER) {
    return;
  }
  if (node.type != BELAY_I64 && node.type != BELAY_U64) {
    fail(BELAY_ERROR_ARGUMENT, "an integer scalar has the type {}, which is neither i64 nor u64", node.type);
  }
  given_type_ = ElementType(node.type);
  bits_ = uint64_t{node.inputs[1]} << 32 | node.inputs[0];
  value_ = node.type == BELAY_I64 ? static_cast<double>(static_cast<int64_t>(bits_)) : static_cast<double>(bits_);
}

bool Scalar::is_beyond_doubles() const { return std::fabs(value_) >= 0x1p53; }

ElementType Scalar::exact_type() const { return is_beyond_doubles() ? given_type_ : ElementType(BELAY_F64); }

Scalar Scalar::rounded_to(ElementType type) const {
  const float nearest = with_one_of<kernels::f16, kernels::bf16>(type, [&]<class T>(T) -> float { return T(value_); });
  return Scalar({BELAY_OP_SCALAR, {}, 0, nearest});
}

uint64_t Scalar::bits_as(ElementType type) const {
  if (!type.is_floating() && type.bytes() == sizeof(uint64_t)) {
    if (!given_type_.is_floating()) {
      return bits_;
    }
    if (is_beyond_doubles() && std::isfinite(value_)) {
      fail(BELAY_ERROR_TYPE,
           "the scalar {} is used with {}, but a double of magnitude 2^53 or more may have been rounded; give it as an "
           "integer",
           value_, type.name());
    }
  }
  const std::optional<uint64_t> bits = matrices::element_bits(type, value_);
  if (!bits) {
    fail(BELAY_ERROR_TYPE, "a scalar is used with {}, which cannot represent {}; cast the matrix first", type.name(),
         value_);
  }
  return *bits;
}

}  // namespace belay::expressions
