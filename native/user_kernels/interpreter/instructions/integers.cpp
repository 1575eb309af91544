// Integer arithmetic.
#include <algorithm>

#include "user_kernels/interpreter/lowering/lowering.h"

namespace belay::interpreter {
namespace {

__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

Wide value_of(const Scalar& type, uint64_t lane) {
  return type.is_signed ? Wide{static_cast<int64_t>(type.extend(lane))} : Wide{type.extend(lane)};
}

uint64_t saturate(const Scalar& type, Wide value) {
  return static_cast<uint64_t>(std::clamp<Wide>(value, type.least(), type.greatest()));
}

// Finishes a + b or a - b in any of its forms: saturating, and taking and giving a carry.
void lower_sum(Lowering& in, const Scalar& type, Row a, Row b, bool subtracts) {
  const Wide sign = subtracts ? -1 : 1;
  const Row carry = in.name().ends_with('c') ? Rows::kCarry : Row{};
  const bool gives_carry = in.accept(".cc");
  const Row result = gives_carry ? in.temporary() : in.output(0);
  const bool saturates = in.accept(".sat");
  const auto sum = [=](uint64_t x, uint64_t y, uint64_t carried) {
    const Wide exact = value_of(type, x) + sign * (value_of(type, y) + (carried & 1));
    return saturates ? saturate(type, exact) : static_cast<uint64_t>(exact);
  };
  in.compute(result, {a, b, carry}, for_each_element(type, Lowering::as_formula(sum)));
  if (gives_carry) {
    in.compute(Rows::kCarry, {a, b, carry}, [=](uint64_t x, uint64_t y, uint64_t carried) {
      const Wide exact = Wide{x & type.all_ones()} + sign * (Wide{y & type.all_ones()} + (carried & 1));
      return static_cast<uint64_t>(exact >> type.bits);
    });
    in.copy(in.output(0), result);
  }
}

void lower_add(Lowering& in) {
  const Scalar& type = in.type();
  const Row a = in.input(1, type);
  lower_sum(in, type, a, in.input(2, type), in.name().starts_with("sub"));
}

void lower_multiply(Lowering& in) {
  const Scalar& type = in.type();
  const std::string_view part = in.take(".lo .hi .wide");
  Lowering::require(!part.empty());
  const bool is_narrow = in.name().ends_with("24");
  const Scalar factor{type.name, is_narrow ? 24 : type.bits, type.is_signed};
  const uint32_t shift = part == ".hi" ? (is_narrow ? 16 : type.bits) : 0;
  const auto product = [=](uint64_t a, uint64_t b) {
    return static_cast<uint64_t>(
        static_cast<UnsignedWide>(value_of(factor, a)) * static_cast<UnsignedWide>(value_of(factor, b)) >> shift);
  };
  if (in.name().starts_with("mul")) {
    in.compute({type, type}, product);
  } else if (in.name() != "madc" && !in.statement().has(".cc") && !in.statement().has(".sat")) {
    in.compute({type, type, type}, [=](uint64_t a, uint64_t b, uint64_t c) { return product(a, b) + c; });
  } else {
    const Row addend = in.input(3, type);
    lower_sum(in, type, in.compute(in.temporary(), {in.input(1, type), in.input(2, type)}, product), addend, false);
  }
}

// PTX leaves division by zero open. These are an H100's results.
void lower_divide(Lowering& in) {
  const Scalar& type = in.type();
  in.compute({type, type}, [=, is_remainder = in.name() == "rem"](uint64_t a, uint64_t b) {
    const Wide dividend = value_of(type, a);
    const Wide divisor = value_of(type, b);
    if (divisor == 0) {
      return ~uint64_t{0};
    }
    return static_cast<uint64_t>(is_remainder ? dividend % divisor : dividend / divisor);
  });
}

void lower_sign(Lowering& in) {
  const Scalar& type = in.type();
  in.compute({type}, [=, always = in.name() == "neg"](uint64_t a) { return always || value_of(type, a) < 0 ? -a : a; });
}

void lower_extreme(Lowering& in) {
  const Scalar& type = in.type();
  const auto extreme = [=, is_least = in.name() == "min", is_rectified = in.accept(".relu")](uint64_t a, uint64_t b) {
    const uint64_t chosen = type.is_less(type.extend(a), type.extend(b)) == is_least ? a : b;
    return is_rectified && value_of(type, chosen) < 0 ? 0 : chosen;
  };
  in.compute({type, type}, for_each_element(type, Lowering::as_formula(extreme)));
}

void lower_sum_of_difference(Lowering& in) {
  const Scalar& type = in.type();
  in.compute({type, type, type}, [=](uint64_t a, uint64_t b, uint64_t c) {
    return c + (type.is_less(type.extend(a), type.extend(b)) ? b - a : a - b);
  });
}

// Of four bytes with four, or of two halves with two of four bytes.
void lower_dot_product(Lowering& in) {
  const uint32_t terms = in.name() == "dp4a" ? 4 : 2;
  const uint32_t skipped_bits = in.take(".lo .hi") == ".hi" ? 16 : 0;
  const Scalar left{"", 32 / terms, in.type().is_signed};
  const Scalar right{"", 8, in.type().is_signed};
  in.compute({kU32, kU32, kU32}, [=](uint64_t a, uint64_t b, uint64_t c) {
    for (uint32_t term = 0; term < terms; ++term) {
      c += left.extend(a >> (term * left.bits)) * right.extend(b >> (skipped_bits + term * right.bits));
    }
    return c;
  });
}

constexpr Opcode kIntegerOpcodes[] = {
    {"add addc sub subc", lower_add}, {"mul mad madc mul24 mad24", lower_multiply},
    {"div rem", lower_divide},        {"abs neg", lower_sign},
    {"min max", lower_extreme},       {"sad", lower_sum_of_difference},
    {"dp2a dp4a", lower_dot_product},
};

}  // namespace

std::span<const Opcode> integer_opcodes() { return kIntegerOpcodes; }

}  // namespace belay::interpreter
