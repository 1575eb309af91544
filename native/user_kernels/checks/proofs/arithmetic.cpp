#include "user_kernels/checks/proofs/arithmetic.h"

#include <algorithm>
#include <bit>

namespace belay::proofs {
namespace {

constexpr Format kWidest{64, true};
constexpr uint32_t kLongestShift = 60;  // that leaves a modest number

// A sum cannot represent a number of 2^63 or more.
Range range_of(Format format) {
  const Wide half = Wide{1} << (format.bits - 1);
  return format.is_signed ? Range{-half, half - 1} : Range{0, std::min<Wide>(2 * half - 1, INT64_MAX)};
}

uint32_t width_of(Wide value) { return static_cast<uint32_t>(std::bit_width(static_cast<uint64_t>(value))); }

}  // namespace

Sum Arithmetic::any(Format format) { return within(range_of(format.bits == 64 ? kWidest : format)); }

Sum Arithmetic::within(Range range) {
  if (range.low > range.high) {  // which only a path that cannot be taken gives
    return 0;
  }
  if (!range_of(kWidest).contains(range)) {
    return any(kWidest);
  }
  return range.low == range.high ? static_cast<int64_t>(range.low) : Sum::of(facts_.add_unknown(range));
}

std::optional<Sum> Arithmetic::exact(const Sum& sum, Format format) {
  Sum number = sum.wrapped(format.bits);
  if (!format.is_signed && format.bits < 64 && facts_.interval(number).high < 0) {
    number = number + (int64_t{1} << format.bits);
  }
  const bool fits = number.is_modest() && (is_guessing_ || facts_.is_within(path_, number, range_of(format)));
  return fits ? std::optional(std::move(number)) : std::nullopt;
}

Sum Arithmetic::extended(const Sum& sum, Format format) {
  if (format.bits == 64) {
    return sum;
  }
  std::optional<Sum> number = exact(sum, format);
  if (number) {
    return *std::move(number);
  }
  // The low zeros stay, for the sake of alignment.
  const uint32_t zeros = std::min(sum.trailing_zeros(), format.bits - 1);
  return any({format.bits - zeros, format.is_signed}) * (int64_t{1} << zeros);
}

Sum Arithmetic::apply(Operation operation, Format format, const Sum& left, const Sum& right) {
  switch (operation) {
    case Operation::kAdd:
      return left + right;
    case Operation::kSubtract:
      return left - right;
    case Operation::kMultiply:
      return product(left.wrapped(format.bits), right.wrapped(format.bits), format.bits);
    case Operation::kExtend:
      return extended(left, format);
    case Operation::kShiftLeft:
    case Operation::kShiftRight:
      return shifted(operation, left, right.wrapped(32), format);
    case Operation::kDivide:
    case Operation::kRemainder:
      return divided(operation, left, right, format);
    case Operation::kAnd:
      return bits_and(left.wrapped(format.bits), right.wrapped(format.bits), format.bits);
    default:
      return bits_or(operation, left.wrapped(format.bits), right.wrapped(format.bits), format.bits);
  }
}

Sum Arithmetic::product(const Sum& left, const Sum& right, uint32_t bits) {
  if (left.is_constant() || right.is_constant()) {
    return left.is_constant() ? right * left.constant : left * right.constant;
  }
  if (is_guessing_ || !left.is_modest() || !right.is_modest()) {
    return any({bits, true});
  }
  const Range first = facts_.range(path_, left);
  const Range second = facts_.range(path_, right);
  if (!range_of(kWidest).contains(first) || !range_of(kWidest).contains(second)) {
    return any({bits, true});
  }
  if (first.low > first.high || second.low > second.high) {
    return 0;
  }
  const auto [low, high] =
      std::minmax({first.low * second.low, first.low * second.high, first.high * second.low, first.high * second.high});
  return within({low, high});
}

// Rounds down. The dividend is modest, and the divisor modest and positive.
Sum Arithmetic::quotient(const Sum& dividend, int64_t divisor) {
  Sum whole(static_cast<int64_t>(floor_divide(dividend.constant, divisor)));
  Sum rest(dividend.constant - whole.constant * divisor);
  for (const Term& term : dividend.terms) {
    if (term.factor % divisor == 0) {
      whole.terms.push_back({term.unknown, term.factor / divisor});
    } else {
      rest.terms.push_back(term);
    }
  }
  // i / n and i % n must share one unknown for the quotient.
  for (Path path = path_; path != 0; path = facts_.last_of(path).previous) {
    const Fact& fact = facts_.last_of(path);
    if (fact.kind == Fact::Kind::kDefinition && fact.sum.terms.back().factor == -divisor) {
      if (const Sum known = Sum::of(fact.sum.terms.back().unknown); fact.sum == rest - known * divisor) {
        return whole + known;
      }
    }
  }
  const Range range = is_guessing_ ? facts_.interval(rest) : facts_.range(path_, rest);
  const Range quotients{floor_divide(range.low, divisor), floor_divide(range.high, divisor)};
  const Sum part = within(quotients);
  if (!part.is_constant() && range_of(kWidest).contains(quotients)) {
    const Sum remainder = rest - part * divisor;
    path_ = facts_.with(path_, remainder, Fact::Kind::kDefinition);
    path_ = facts_.with(path_, divisor - 1 - remainder, Fact::Kind::kDefinition);
  }
  return whole + part;
}

Sum Arithmetic::shifted(Operation operation, const Sum& sum, const Sum& amount, Format format) {
  const bool is_known =
      amount.is_constant() && amount.constant >= 0 && amount.constant < std::min<int64_t>(format.bits, kLongestShift);
  if (operation == Operation::kShiftLeft) {
    return is_known ? sum * (int64_t{1} << amount.constant) : any({format.bits, true});
  }
  if (const std::optional<Sum> number = exact(sum, format); number && is_known) {
    return quotient(*number, int64_t{1} << amount.constant);
  }
  return is_known ? any({format.bits - static_cast<uint32_t>(amount.constant), format.is_signed}) : any(format);
}

// Dividing by 0 may give anything.
Sum Arithmetic::divided(Operation operation, const Sum& left, const Sum& right, Format format) {
  const std::optional<Sum> divisor = exact(right, format);
  if (!divisor || !facts_.is_non_negative(path_, *divisor - 1)) {
    return any(format);
  }
  const std::optional<Sum> dividend = exact(left, format);
  const bool is_non_negative = dividend && (is_guessing_ || facts_.is_non_negative(path_, *dividend));
  if (is_non_negative && divisor->is_constant()) {
    const Sum whole = quotient(*dividend, divisor->constant);
    return operation == Operation::kDivide ? whole : *dividend - whole * divisor->constant;
  }
  if (operation == Operation::kDivide) {
    return is_non_negative ? within({0, facts_.greatest(path_, *dividend)}) : any(format);
  }
  const Wide greatest = facts_.greatest(path_, *divisor) - 1;
  return within({is_non_negative || !format.is_signed ? 0 : -greatest, greatest});
}

std::optional<Wide> Arithmetic::greatest_if_non_negative(const Sum& sum) {
  if (!sum.is_modest() || !facts_.is_non_negative(path_, sum)) {
    return std::nullopt;
  }
  const Wide greatest = std::max<Wide>(facts_.greatest(path_, sum), 0);
  return greatest >> kLongestShift == 0 ? std::optional(greatest) : std::nullopt;
}

// A run of ones from bit i up to bit j keeps 2^i * (x >> i) - 2^j * (x >> j).
Sum Arithmetic::masked(const Sum& sum, int64_t mask, uint32_t bits) {
  const auto ones = static_cast<uint64_t>(mask);
  const auto first = static_cast<uint32_t>(std::countr_zero(ones));
  if (first >= bits) {
    return 0;
  }
  const uint32_t end = first + static_cast<uint32_t>(std::countr_one(ones >> first));
  const auto from_bit = [&](uint32_t bit) {
    return bit >= bits ? 0 : quotient(sum, int64_t{1} << bit) * (int64_t{1} << bit);
  };
  const bool is_one_run = end == 64 || ones >> end == 0;
  if (is_one_run && sum.is_modest() && first <= kLongestShift && (end <= kLongestShift || end >= bits)) {
    const Sum upper_part = from_bit(first);
    return upper_part - from_bit(end);
  }
  const Wide greatest = greatest_if_non_negative(sum).value_or(mask);
  if (greatest < 0) {
    return any({bits - first, true}) * static_cast<int64_t>(uint64_t{1} << first);
  }
  return within({0, (mask < 0 ? greatest : std::min<Wide>(greatest, mask)) >> first}) *
         static_cast<int64_t>(uint64_t{1} << first);
}

Sum Arithmetic::bits_and(const Sum& left, const Sum& right, uint32_t bits) {
  if (left.is_constant() && right.is_constant()) {
    return left.constant & right.constant;
  }
  if (left.is_constant() || right.is_constant()) {
    return left.is_constant() ? masked(right, left.constant, bits) : masked(left, right.constant, bits);
  }
  constexpr Wide kUnbounded = Wide{1} << 64;
  return within({0, std::min(greatest_if_non_negative(left).value_or(kUnbounded),
                             greatest_if_non_negative(right).value_or(kUnbounded))});
}

Sum Arithmetic::bits_or(Operation operation, const Sum& left, const Sum& right, uint32_t bits) {
  const bool is_xor = operation == Operation::kXor;
  if (left.is_constant() && right.is_constant()) {
    return is_xor ? left.constant ^ right.constant : left.constant | right.constant;
  }
  if (is_xor && right == -1) {
    return -1 - left;
  }
  // The narrower operand leaves the other's high bits as they are.
  constexpr Wide kUnbounded = Wide{1} << kLongestShift;
  const uint32_t left_width = width_of(greatest_if_non_negative(left).value_or(kUnbounded));
  const uint32_t right_width = width_of(greatest_if_non_negative(right).value_or(kUnbounded));
  if (left_width <= right.trailing_zeros() || right_width <= left.trailing_zeros()) {
    return std::min(left_width, right_width) <= kLongestShift ? left + right : any({bits, true});
  }
  const uint32_t width = std::min(left_width, right_width);
  const Sum& wider = left_width < right_width ? right : left;
  if (width < bits && width <= kLongestShift && wider.is_modest()) {
    const uint32_t zeros = std::min({left.trailing_zeros(), right.trailing_zeros(), width});
    const Sum high_bits = quotient(wider, int64_t{1} << width) * (int64_t{1} << width);
    return high_bits + within({0, (Wide{1} << (width - zeros)) - 1}) * (int64_t{1} << zeros);
  }
  return is_xor || bits != 32 ? any({bits, true}) : signs_or(left, right);
}

// Compilers test x >= 0 && y >= 0 as (x | y) >= 0.
Sum Arithmetic::signs_or(const Sum& left, const Sum& right) {
  constexpr Format kInt{32, true};
  const Sum rest = within({0, INT32_MAX});
  const Sum sign = within({0, 1}) * INT32_MIN;
  for (const Sum* const operand : {&left, &right}) {
    if (const std::optional<Sum> number = exact(*operand, kInt)) {
      path_ = facts_.with(path_, *number - sign, Fact::Kind::kDefinition);
    }
  }
  return rest + sign;
}

bool Arithmetic::assume_non_negative(const Sum& sum) {
  if (facts_.interval(sum).low >= 0) {
    return true;
  }
  const Wide greatest = is_guessing_ ? facts_.interval(sum).high : facts_.greatest(path_, sum);
  path_ = facts_.with(path_, sum);
  return greatest >= 0;
}

bool Arithmetic::assume_less(const Sum& left, const Sum& right, Format format, bool holds) {
  const std::optional<Sum> first = exact(left, format);
  const std::optional<Sum> second = exact(right, format);
  if (first && second) {
    return assume_non_negative(holds ? *second - *first - 1 : *first - *second);
  }
  // unsigned(i) < n says that 0 <= i too.
  const Format as_signed{format.bits, true};
  const std::optional<Sum> smaller = exact(holds ? left : right, as_signed);
  const std::optional<Sum>& larger = holds ? second : first;
  if (format.is_signed || !smaller || !larger || !facts_.is_within(path_, *larger, range_of(as_signed))) {
    return true;
  }
  return assume_non_negative(*smaller) && assume_non_negative(*larger - *smaller - (holds ? 1 : 0));
}

bool Arithmetic::assume_equal(const Sum& left, const Sum& right, uint32_t bits, bool holds) {
  const Sum difference = (left - right).wrapped(bits);
  if (difference.is_constant()) {
    return (difference.constant == 0) == holds;
  }
  if (!difference.is_modest()) {
    return true;
  }
  if (is_guessing_) {
    path_ = holds ? path_ : facts_.with(path_, difference, Fact::Kind::kNonZero);
    return true;
  }
  if (holds) {
    const Wide modulus = Wide{1} << bits;
    return !facts_.is_within(path_, difference, {1 - modulus, modulus - 1}) ||
           (assume_non_negative(difference) && assume_non_negative(difference * -1));
  }
  if (facts_.is_non_negative(path_, difference)) {
    return assume_non_negative(difference - 1);
  }
  return !facts_.is_non_negative(path_, difference * -1) || assume_non_negative(-1 - difference);
}

}  // namespace belay::proofs
