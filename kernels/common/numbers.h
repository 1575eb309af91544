// The two 16-bit floating-point types, and what generic code needs to know of any element type.
#pragma once

#include "kernels/common/bits.h"
#include "kernels/common/common.h"

namespace belay::kernels {

// IEEE 754's binary16: 5 bits of exponent and 10 of fraction.
struct Binary16 {
  BELAY_SHARED static u16 narrow(f32 value) {
#ifdef __CUDACC__
    u16 bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
#else
    const u32 size = same_bits<u32>(value) & 0x7FFFFFFF;
    const u32 normal = (size - kBiasDifference + 0xFFF + (size >> 13 & 1)) >> 13;
    const u32 subnormal = same_bits<u32>(fabs(value) + 0.5F) & 0x7FF;  // the addition rounds to a multiple of 2^-24
    const u32 rounded = size < kBiasDifference + (1U << 23) ? subnormal : lesser(normal, 0x7C00U);
    return static_cast<u16>(isnan(value) ? 0x7FFF : (same_bits<u32>(value) >> 16 & 0x8000) | rounded);
#endif
  }

  BELAY_SHARED static f32 widen(u16 bits) {
#ifdef __CUDACC__
    f32 value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
#else
    const u32 size = bits & 0x7FFFU;
    const u32 normal = (size << 13) + (size < 0x7C00 ? kBiasDifference : 2 * kBiasDifference);
    const u32 subnormal = same_bits<u32>(static_cast<f32>(static_cast<i32>(size)) * 0x1p-24F);
    return same_bits<f32>((bits & 0x8000U) << 16 | (size < 0x400 ? subnormal : normal));
#endif
  }

  static constexpr u32 kBiasDifference = (127 - 15) << 23;
};

// bfloat16: the upper half of an f32.
struct Bfloat16 {
  BELAY_SHARED static u16 narrow(f32 value) {
    const u32 bits = same_bits<u32>(value);
    return static_cast<u16>(isnan(value) ? 0x7FFF : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
  }

  BELAY_SHARED static f32 widen(u16 bits) { return same_bits<f32>(u32{bits} << 16); }
};

// Rounds toward zero, and sets the last bit if that was inexact. Rounding the result to a shorter type then equals
// rounding the f64 once: Boldo and Melquiond, "When double rounding is odd" (2005).
BELAY_SHARED f32 rounded_to_odd(f64 value) {
  const auto nearest = static_cast<f32>(value);
  const auto back = static_cast<f64>(nearest);
  const u32 toward_zero = same_bits<u32>(nearest) - (fabs(back) > fabs(value) ? 1 : 0);
  return same_bits<f32>(toward_zero | (back == value ? 0 : 1));
}

// A storage type. It converts to f32, and is constructed by rounding to nearest, ties to even.
template <class Format>
struct ShortFloat {
  ShortFloat() = default;
  BELAY_SHARED explicit ShortFloat(f32 value) : bits(Format::narrow(value)) {}
  template <class Number>
  BELAY_SHARED explicit ShortFloat(Number value) : ShortFloat(rounded_to_odd(static_cast<f64>(value))) {}

  BELAY_SHARED operator f32() const { return Format::widen(bits); }  // NOLINT(google-explicit-constructor): it is exact

  u16 bits;
};

using f16 = ShortFloat<Binary16>;
using bf16 = ShortFloat<Bfloat16>;

template <bool Condition, class IfTrue, class IfFalse>
struct Choice {
  using Type = IfTrue;
};

template <class IfTrue, class IfFalse>
struct Choice<false, IfTrue, IfFalse> {
  using Type = IfFalse;
};

template <bool Condition, class IfTrue, class IfFalse>
using Either = typename Choice<Condition, IfTrue, IfFalse>::Type;

template <class T>
inline constexpr bool kIsFloating = static_cast<T>(0.5) != 0;
template <class Format>
inline constexpr bool kIsFloating<ShortFloat<Format>> = true;

// The type that arithmetic on a T is done in.
template <class T>
using Computed = Either<kIsFloating<T> && sizeof(T) < sizeof(f32), f32, T>;

// The type that sums of T are kept in. Integers wrap, so their sign does not matter.
template <class T>
using Total = Either<kIsFloating<T>, f64, u64>;

template <class T>
BELAY_SHARED bool is_nan(T value) {
  if constexpr (kIsFloating<T>) {
    return isnan(static_cast<Computed<T>>(value));
  } else {
    return false;
  }
}

}  // namespace belay::kernels
