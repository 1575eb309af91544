// Converting between types, and between state spaces.
#include <cmath>
#include <optional>

#include "user_kernels/interpreter/address_space.h"
#include "user_kernels/interpreter/instructions/floats.h"

namespace belay::interpreter {
namespace {

std::optional<Rounding> take_integer_rounding(Lowering& in) {
  constexpr std::pair<std::string_view, Rounding> kNames[] = {{".rni", Rounding::kNearestEven},
                                                              {".rzi", Rounding::kTowardZero},
                                                              {".rmi", Rounding::kDown},
                                                              {".rpi", Rounding::kUp}};
  for (const auto& [name, rounding] : kNames) {
    if (in.accept(name)) {
      return rounding;
    }
  }
  return std::nullopt;
}

void convert_integer(Lowering& in, const Scalar& to, const Scalar& from) {
  in.compute({from}, [=, saturates = in.accept(".sat")](uint64_t a) {
    const uint64_t value = from.extend(a);
    if (!saturates) {
      return to.extend(value);
    }
    return from.is_less(value, 0) ? static_cast<uint64_t>(std::max(static_cast<int64_t>(value), to.least()))
                                  : std::min(value, to.greatest());
  });
}

void convert_to_float(Lowering& in, const Scalar& to, const Scalar& from) {
  const FloatRules rules = FloatRules::take(in, to);
  const auto formula = [=](uint64_t a) {
    uint64_t value = from.extend(a);
    // The bits that a double would drop become one, which rounds to odd.
    constexpr uint64_t kDropped = 0x7FF;
    if (to.format != &kF64 && (from.is_less(value, 0) ? -value : value) >> (kF64.fraction_bits + 1) != 0) {
      value = (value | ((value & kDropped) + kDropped)) & ~kDropped;
    }
    return rules.encode(from.is_signed ? static_cast<double>(static_cast<int64_t>(value)) : static_cast<double>(value));
  };
  in.compute(in.output(0), in.sources(std::array{from}), formula, rules.rounding);
}

void convert_to_integer(Lowering& in, const Scalar& to, const Scalar& from) {
  const std::optional<Rounding> rounding = take_integer_rounding(in);
  Lowering::require(rounding.has_value());
  in.accept(".sat");
  const FloatRules rules{.format = from.format, .flushes = in.accept(".ftz")};
  const uint64_t of_nan = from.bits == 64 || to.bits == 64 ? to.extend(uint64_t{1} << (to.bits - 1)) : 0;
  in.compute({from}, [=, rounding = rounding.value_or(Rounding{})](uint64_t a) {
    const double value = round_to_integer(rules.decode(a), rounding);
    if (std::isnan(value)) {
      return of_nan;
    }
    if (value >= static_cast<double>(to.greatest())) {
      return to.greatest();
    }
    return value < 0 ? static_cast<uint64_t>(static_cast<int64_t>(std::max(value, static_cast<double>(to.least()))))
                     : static_cast<uint64_t>(value);
  });
}

// A pair comes from a pair, or from two operands of which the first is the upper one.
void convert_float(Lowering& in, const Scalar& to, const Scalar& from) {
  const std::optional<Rounding> to_integer = take_integer_rounding(in);
  FloatRules result = FloatRules::take(in, to);
  const FloatRules source{.format = from.format, .flushes = result.flushes && from.format == &kF32};
  result.flushes = result.flushes && to.format == &kF32;
  const auto element = [=](uint64_t a) {
    const double value = source.decode(a);
    return result.encode(to_integer ? round_to_integer(value, *to_integer) : value);
  };
  if (to.count == 1) {
    in.compute({from}, element);
  } else if (from.count == 2) {
    in.compute({from}, [=](uint64_t a) { return element(a >> from.bits) << to.bits | element(a); });
  } else {
    in.compute({from, from}, [=](uint64_t a, uint64_t b) { return element(a) << to.bits | element(b); });
  }
}

void lower_convert(Lowering& in) {
  const Scalar& to = in.type();
  const Scalar& from = in.type();
  if (from.format == nullptr) {
    (to.format == nullptr ? convert_integer : convert_to_float)(in, to, from);
  } else {
    (to.format == nullptr ? convert_to_integer : convert_float)(in, to, from);
  }
}

void lower_convert_address(Lowering& in) {
  const uint64_t window = windows::of(in.space());
  const uint64_t change = in.accept(".to") ? -window : window;
  const Scalar& type = in.type();
  in.compute({type}, [=](uint64_t a) { return type.extend(a) + change; });
}

void lower_is_in_space(Lowering& in) {
  const uint64_t asked = windows::of(in.space());
  in.compute({kU64}, [=](uint64_t address) {
    const uint64_t window = windows::of(address);
    return asked == 0 ? window != windows::kShared && window != windows::kLocal : window == asked;
  });
}

constexpr Opcode kConversionOpcodes[] = {
    {"cvt", lower_convert}, {"cvta", lower_convert_address}, {"isspacep", lower_is_in_space}};

}  // namespace

std::span<const Opcode> conversion_opcodes() { return kConversionOpcodes; }

}  // namespace belay::interpreter
