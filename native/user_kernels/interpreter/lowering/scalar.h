// The types that instructions name.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "user_kernels/interpreter/lowering/float_format.h"
#include "user_kernels/ptx/module.h"

namespace belay::interpreter {

struct Scalar {
  std::string_view name;
  uint32_t bits = 0;  // of one element
  bool is_signed = false;
  const FloatFormat* format = nullptr;  // null for integers, bits and predicates
  uint32_t count = 1;                   // of the elements that share a register

  // Null if the interpreter has no such type.
  static const Scalar* named(std::string_view modifier);
  static const Scalar* of(ptx::Type type);

  [[nodiscard]] uint32_t bytes() const { return bits * count / 8; }
  [[nodiscard]] uint64_t all_ones() const { return ~uint64_t{0} >> (64 - bits); }

  // The first element, with its sign or with zeros in the bits above.
  [[nodiscard]] uint64_t extend(uint64_t lane) const {
    return is_signed ? static_cast<uint64_t>(static_cast<int64_t>(lane << (64 - bits)) >> (64 - bits))
                     : lane & all_ones();
  }

  [[nodiscard]] uint64_t greatest() const { return is_signed ? all_ones() / 2 : all_ones(); }
  [[nodiscard]] int64_t least() const { return is_signed ? -static_cast<int64_t>(greatest()) - 1 : 0; }

  // For integers that have been extended.
  [[nodiscard]] bool is_less(uint64_t a, uint64_t b) const {
    return is_signed ? static_cast<int64_t>(a) < static_cast<int64_t>(b) : a < b;
  }

  [[nodiscard]] uint64_t from_integer(int64_t value) const;

  // For a floating-point literal, such as "0f3F800000" or "-1.5".
  [[nodiscard]] std::optional<uint64_t> from_literal(std::string_view text) const;
};

inline constexpr Scalar kPredicate{".pred", 1};
inline constexpr Scalar kU32{".u32", 32};
inline constexpr Scalar kS32{".s32", 32, true};
inline constexpr Scalar kU64{".u64", 64};

}  // namespace belay::interpreter
