// Logic, shifts, bit fields and moves.
#include <algorithm>
#include <bit>

#include "user_kernels/interpreter/lowering/lowering.h"

namespace belay::interpreter {
namespace {

uint64_t low_bits(uint64_t count) { return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1; }

// Between one register and a list of its parts, too.
void lower_move(Lowering& in) {
  const Scalar& type = in.type();
  const std::vector<Row> sources = in.inputs(1, type);
  const std::vector<Row> targets = in.outputs(0);
  const auto parts = static_cast<uint32_t>(sources.size() * targets.size());
  Lowering::require(parts == 1 || ((parts == 2 || parts == 4) && std::min(sources.size(), targets.size()) == 1));
  const uint32_t bits = type.bits / parts;
  if (parts == 1) {
    in.copy(targets[0], sources[0]);
  } else if (targets.size() == 1) {
    in.compute(targets[0], sources, [bits, ones = low_bits(bits)](uint64_t a, uint64_t b, uint64_t c, uint64_t d) {
      return (a & ones) | ((b & ones) | ((c & ones) | d << bits) << bits) << bits;
    });
  } else {
    for (uint32_t part = 0; part < parts; ++part) {
      in.compute(targets[part], sources, [shift = part * bits](uint64_t a) { return a >> shift; });
    }
  }
}

// Bit 4a + 2b + c of the table is the result for those bits.
uint64_t look_up_bits(uint64_t a, uint64_t b, uint64_t c, uint64_t table) {
  uint64_t result = 0;
  for (uint32_t row = 0; row < 8; ++row) {
    if ((table >> row & 1) != 0) {
      result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
    }
  }
  return result;
}

template <class Operator>
void lower_binary(Lowering& in) {
  const Scalar& type = in.type();
  in.compute({type, type}, [](uint64_t a, uint64_t b) { return Operator{}(a, b); });
}

// The function is given the value with zeros above it, and its width.
template <uint64_t (*kFunction)(uint64_t, uint32_t)>
void lower_unary(Lowering& in) {
  const Scalar& type = in.type();
  in.compute({type}, [=](uint64_t a) { return kFunction(a & type.all_ones(), type.bits); });
}

uint64_t complement(uint64_t a, uint32_t /*bits*/) { return ~a; }
uint64_t is_zero(uint64_t a, uint32_t /*bits*/) { return a == 0 ? 1 : 0; }
uint64_t count_ones(uint64_t a, uint32_t /*bits*/) { return static_cast<uint64_t>(std::popcount(a)); }
uint64_t leading_zeros(uint64_t a, uint32_t bits) { return bits - static_cast<uint64_t>(std::bit_width(a)); }

uint64_t reverse_bits(uint64_t a, uint32_t bits) {
  uint64_t reversed = 0;
  for (uint32_t bit = 0; bit < bits; ++bit) {
    reversed = reversed << 1 | (a >> bit & 1);
  }
  return reversed;
}

void lower_shift(Lowering& in) {
  const Scalar& type = in.type();
  in.compute({type, kU32}, [=, is_left = in.name() == "shl"](uint64_t a, uint64_t b) -> uint64_t {
    const auto count = static_cast<uint32_t>(b);
    if (type.is_signed) {
      return static_cast<uint64_t>(static_cast<int64_t>(type.extend(a)) >> std::min(count, 63U));
    }
    if (count >= type.bits) {
      return 0;
    }
    return is_left ? a << count : type.extend(a) >> count;
  });
}

// Takes .clamp or .wrap, which say what a count beyond 31 means.
auto count_limit(Lowering& in) {
  const std::string_view mode = in.take(".clamp .wrap");
  Lowering::require(!mode.empty() && in.type().bits == 32);
  return [clamps = mode == ".clamp"](uint64_t count) {
    return clamps ? std::min(static_cast<uint32_t>(count), 32U) : static_cast<uint32_t>(count % 32);
  };
}

void lower_funnel_shift(Lowering& in) {
  const bool is_left = in.take(".l .r") == ".l";
  in.compute({kU32, kU32, kU32}, [=, limit = count_limit(in)](uint64_t low, uint64_t high, uint64_t count) {
    return (high << 32 | kU32.extend(low)) >> (is_left ? 32 - limit(count) : limit(count));
  });
}

void lower_extend_field(Lowering& in) {
  const bool is_signed = in.statement().has(".s32");
  in.compute({kU32, kU32}, [=, limit = count_limit(in)](uint64_t a, uint64_t bits) {
    return limit(bits) == 0 ? 0 : Scalar{"", limit(bits), is_signed}.extend(a);
  });
}

void lower_make_mask(Lowering& in) {
  in.compute({kU32, kU32}, [limit = count_limit(in)](uint64_t first, uint64_t bits) {
    return low_bits(limit(bits)) << limit(first);
  });
}

void lower_extract_field(Lowering& in) {
  const Scalar& type = in.type();
  in.compute({type, kU32, kU32}, [=](uint64_t a, uint64_t b, uint64_t c) -> uint64_t {
    const auto first = static_cast<uint8_t>(b);
    const uint32_t bits = std::min<uint32_t>(static_cast<uint8_t>(c), 64);
    if (bits == 0 || (first >= type.bits && !type.is_signed)) {
      return 0;
    }
    const Scalar rest{"", type.bits - std::min<uint32_t>(first, type.bits - 1), type.is_signed};
    return Scalar{"", bits, type.is_signed}.extend(rest.extend(a >> (type.bits - rest.bits)));
  });
}

void lower_insert_field(Lowering& in) {
  const Scalar& type = in.type();
  in.compute({type, type, kU32, kU32}, [](uint64_t field, uint64_t into, uint64_t c, uint64_t bits) {
    const auto first = static_cast<uint8_t>(c);
    const uint64_t mask = first < 64 ? low_bits(static_cast<uint8_t>(bits)) << first : 0;
    return (into & ~mask) | (field << first % 64 & mask);
  });
}

// The highest bit that differs from the sign.
void lower_find_bit(Lowering& in) {
  const bool gives_shift = in.accept(".shiftamt");
  const Scalar& type = in.type();
  in.compute({type}, [=](uint64_t a) {
    const uint64_t value = type.extend(a);
    const auto width = static_cast<uint64_t>(std::bit_width(type.is_less(value, 0) ? ~value : value));
    return gives_shift && width != 0 ? type.bits - width : width - 1;
  });
}

// The nth set bit from a base: upwards if n is positive, downwards if it is negative.
uint64_t find_nth_bit(uint64_t mask, uint64_t base, uint64_t n) {
  const auto signed_n = static_cast<int64_t>(kS32.extend(n));
  int64_t left = std::max<int64_t>(std::abs(signed_n), 1);
  for (auto bit = static_cast<uint32_t>(base); bit < 32; bit += signed_n < 0 ? ~0U : 1U) {
    left -= static_cast<int64_t>(mask >> bit & 1);
    if (left == 0) {
      return bit;
    }
    if (signed_n == 0) {
      break;
    }
  }
  return ~uint64_t{0};
}

// Each of four nibbles picks one of eight bytes, or with its top bit that byte's sign.
uint64_t permute_bytes(uint64_t low, uint64_t high, uint64_t selectors) {
  const uint64_t bytes = high << 32 | kU32.extend(low);
  uint64_t result = 0;
  for (uint32_t place = 0; place < 4; ++place) {
    const uint64_t selector = selectors >> (4 * place);
    const uint64_t byte = bytes >> (8 * (selector & 7)) & 0xFF;
    result |= ((selector & 8) != 0 ? (byte >> 7) * 0xFF : byte) << (8 * place);
  }
  return result;
}

constexpr Opcode kBitOpcodes[] = {
    {"mov", lower_move},
    {"and", lower_binary<std::bit_and<>>},
    {"or", lower_binary<std::bit_or<>>},
    {"xor", lower_binary<std::bit_xor<>>},
    {"not", lower_unary<complement>},
    {"cnot", lower_unary<is_zero>},
    {"popc", lower_unary<count_ones>},
    {"clz", lower_unary<leading_zeros>},
    {"brev", lower_unary<reverse_bits>},
    {"shl shr", lower_shift},
    {"shf", lower_funnel_shift},
    {"szext", lower_extend_field},
    {"bmsk", lower_make_mask},
    {"bfe", lower_extract_field},
    {"bfi", lower_insert_field},
    {"bfind", lower_find_bit},
    {"lop3", [](Lowering& in) { in.compute({in.type(), kU32, kU32, kU32}, look_up_bits); }},
    {"fns", [](Lowering& in) { in.compute({in.type(), kU32, kU32}, find_nth_bit); }},
    {"prmt", [](Lowering& in) { in.compute({in.type(), kU32, kU32}, permute_bytes); }},
};

}  // namespace

std::span<const Opcode> bit_opcodes() { return kBitOpcodes; }

}  // namespace belay::interpreter
