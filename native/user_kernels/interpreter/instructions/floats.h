// What the instructions on floating-point numbers share.
#pragma once

#include <algorithm>
#include <cmath>

#include "user_kernels/interpreter/lowering/lowering.h"

namespace belay::interpreter {

// A format, with the modifiers that say how values come out of it and go into it.
struct FloatRules {
  const FloatFormat* format = nullptr;
  Rounding rounding = Rounding::kNearestEven;
  bool flushes = false;       // .ftz
  bool saturates = false;     // .sat: to [0, 1]
  bool rectifies = false;     // .relu
  bool stays_finite = false;  // .satfinite

  static FloatRules take(Lowering& in, const Scalar& type) {
    return {type.format,       in.rounding(),      in.accept(".ftz"),
            in.accept(".sat"), in.accept(".relu"), in.accept(".satfinite")};
  }

  [[nodiscard]] double decode(uint64_t bits) const { return format->decode(flushes ? format->flush(bits) : bits); }

  [[nodiscard]] uint64_t encode(double value) const {
    if (saturates) {
      value = value > 0 ? std::min(value, 1.0) : 0;
    }
    if (rectifies && value <= 0) {
      value = 0;
    }
    if (stays_finite && std::abs(value) > format->largest()) {
      value = std::copysign(format->largest(), value);
    }
    const uint64_t bits = format->encode(value, rounding);
    return flushes ? format->flush(bits) : bits;
  }
};

}  // namespace belay::interpreter
