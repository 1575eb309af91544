// PTX's floating-point formats. A double holds any of their values, so arithmetic is done in that and rounded once
// more.
#pragma once

#include <cstdint>

#include "base/basics.h"

namespace belay::interpreter {

enum class Rounding : uint8_t { kNearestEven, kNearestAway, kTowardZero, kDown, kUp };

struct FloatFormat {
  uint32_t exponent_bits;
  uint32_t fraction_bits;
  uint32_t padding_bits = 0;  // below the fraction
  bool has_infinity = true;

  [[nodiscard]] double decode(uint64_t bits) const;

  // Below f64, a NaN becomes the one that a GPU gives.
  [[nodiscard]] uint64_t encode(double value, Rounding rounding = Rounding::kNearestEven) const;

  // A subnormal number becomes a zero of its sign.
  [[nodiscard]] uint64_t flush(uint64_t bits) const;

  [[nodiscard]] double largest() const;

  // Of the smallest normal number.
  [[nodiscard]] int least_exponent() const { return 2 - (1 << (exponent_bits - 1)); }
};

inline constexpr FloatFormat kF64{11, 52};
inline constexpr FloatFormat kF32{8, 23};
inline constexpr FloatFormat kTf32{8, 10, 13};
inline constexpr FloatFormat kF16{5, 10};
inline constexpr FloatFormat kBf16{8, 7};
inline constexpr FloatFormat kE5m2{5, 2};
inline constexpr FloatFormat kE4m3{4, 3, 0, false};

double round_to_integer(double value, Rounding rounding);

// a * b + c for operands narrower than double, rounded to odd so that rounding it again does no harm (Boldo and
// Melquiond, 2008).
double fma_to_odd(double a, double b, double c);

// While it lives, this thread's arithmetic rounds that way. Rounding twice in one direction is the same as once.
class RoundingScope : Immovable {
 public:
  explicit RoundingScope(Rounding rounding);
  ~RoundingScope();

 private:
  bool is_directed_;
};

}  // namespace belay::interpreter
