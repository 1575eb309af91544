#include "user_kernels/interpreter/lowering/float_format.h"

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>
#include <limits>

namespace belay::interpreter {
namespace {

constexpr int kDoubleBias = 1023;

constexpr uint64_t ones(uint32_t count) { return (uint64_t{1} << count) - 1; }

double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(exponent + kDoubleBias) << kF64.fraction_bits);
}

// Without the sign and the padding.
uint64_t infinity_of(const FloatFormat& format) {
  return format.has_infinity ? ones(format.exponent_bits) << format.fraction_bits
                             : ones(format.exponent_bits + format.fraction_bits);
}

bool overflows_to_infinity(Rounding rounding, bool is_negative) {
  return rounding != Rounding::kTowardZero && rounding != (is_negative ? Rounding::kUp : Rounding::kDown);
}

}  // namespace

double FloatFormat::decode(uint64_t bits) const {
  if (fraction_bits == kF64.fraction_bits) {
    return std::bit_cast<double>(bits);
  }
  if (fraction_bits == kF32.fraction_bits) {
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  }
  bits >>= padding_bits;
  const uint64_t magnitude = bits & ones(exponent_bits + fraction_bits);
  const double sign = (bits >> (exponent_bits + fraction_bits) & 1) != 0 ? -1 : 1;
  if (magnitude >= infinity_of(*this)) {
    return has_infinity && magnitude == infinity_of(*this) ? sign * std::numeric_limits<double>::infinity()
                                                           : std::numeric_limits<double>::quiet_NaN();
  }
  const uint64_t binades = std::max<uint64_t>(magnitude >> fraction_bits, 1) - 1;  // above the subnormal numbers
  return sign * static_cast<double>(magnitude - (binades << fraction_bits)) *
         power_of_two(least_exponent() + static_cast<int>(binades) - static_cast<int>(fraction_bits));
}

uint64_t FloatFormat::encode(double value, Rounding rounding) const {
  if (fraction_bits == kF64.fraction_bits) {
    return std::bit_cast<uint64_t>(value);
  }
  if (std::isnan(value)) {
    return ones(exponent_bits + fraction_bits) << padding_bits;
  }
  const bool is_negative = std::signbit(value);
  uint64_t magnitude = infinity_of(*this);
  if (std::isfinite(value)) {
    const int own = static_cast<int>(std::bit_cast<uint64_t>(std::abs(value)) >> kF64.fraction_bits) - kDoubleBias;
    const int exponent = std::max(own, least_exponent());
    const double units = round_to_integer(value * power_of_two(static_cast<int>(fraction_bits) - exponent), rounding);
    // A fraction that rounds up to 2 carries into the exponent.
    const uint64_t rounded =
        (static_cast<uint64_t>(exponent - least_exponent()) << fraction_bits) + static_cast<uint64_t>(std::abs(units));
    magnitude = std::min(rounded, magnitude - (overflows_to_infinity(rounding, is_negative) ? 0 : 1));
  }
  return (uint64_t{is_negative} << (exponent_bits + fraction_bits) | magnitude) << padding_bits;
}

uint64_t FloatFormat::flush(uint64_t bits) const {
  const uint32_t shift = fraction_bits + padding_bits;
  return (bits >> shift & ones(exponent_bits)) == 0 ? bits & ~ones(shift) : bits;
}

double FloatFormat::largest() const { return decode((infinity_of(*this) - 1) << padding_bits); }

double round_to_integer(double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::kNearestAway:
      return std::round(value);
    case Rounding::kTowardZero:
      return std::trunc(value);
    case Rounding::kDown:
      return std::floor(value);
    case Rounding::kUp:
      return std::ceil(value);
    default:
      return std::rint(value);
  }
}

double fma_to_odd(double a, double b, double c) {
  const double product = a * b;  // exact
  const double sum = product + c;
  const double part_of_c = sum - product;
  const double error = (product - (sum - part_of_c)) + (c - part_of_c);
  const auto bits = std::bit_cast<uint64_t>(sum);
  if (!std::isfinite(sum) || error == 0 || bits % 2 == 1) {
    return sum;
  }
  return std::bit_cast<double>((error > 0) == (sum > 0) ? bits + 1 : bits - 1);
}

RoundingScope::RoundingScope(Rounding rounding) : is_directed_(rounding >= Rounding::kTowardZero) {
  if (rounding == Rounding::kTowardZero) {
    std::fesetround(FE_TOWARDZERO);
  } else if (is_directed_) {
    std::fesetround(rounding == Rounding::kDown ? FE_DOWNWARD : FE_UPWARD);
  }
}

RoundingScope::~RoundingScope() {
  if (is_directed_) {
    std::fesetround(FE_TONEAREST);
  }
}

}  // namespace belay::interpreter
