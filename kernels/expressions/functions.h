// The element-wise functions. Adding one is a row here, and its constant in belay/expression.h and in Java.
#pragma once

#include "kernels/common/numbers.h"
#include "kernels/expressions/integers.h"

// The columns are the constant without its BELAY_OP_, the name, the arity, and the value in terms of a, b and c. The
// first table is for f32 and f64, in the constants' order, and the second for the integer types.
// clang-format off
#define BELAY_FUNCTIONS(X) \
  X(NEGATE, negate, 1, -a) \
  X(ADD, add, 2, a + b) \
  X(SUBTRACT, subtract, 2, a - b) \
  X(MULTIPLY, multiply, 2, a * b) \
  X(DIVIDE, divide, 2, a / b) \
  X(LESS, less, 2, truth<T>(a < b)) \
  X(LESS_EQUAL, less_equal, 2, truth<T>(a <= b)) \
  X(EQUAL, equal, 2, truth<T>(a == b)) \
  X(NOT_EQUAL, not_equal, 2, truth<T>(a != b)) \
  X(GREATER, greater, 2, truth<T>(a > b)) \
  X(GREATER_EQUAL, greater_equal, 2, truth<T>(a >= b)) \
  X(ABS, abs, 1, fabs(a)) \
  X(ACOS, acos, 1, acos(a)) \
  X(ACOSH, acosh, 1, acosh(a)) \
  X(ASIN, asin, 1, asin(a)) \
  X(ASINH, asinh, 1, asinh(a)) \
  X(ATAN, atan, 1, atan(a)) \
  X(ATANH, atanh, 1, atanh(a)) \
  X(CBRT, cbrt, 1, cbrt(a)) \
  X(CEIL, ceil, 1, ceil(a)) \
  X(COS, cos, 1, cos(a)) \
  X(COSH, cosh, 1, cosh(a)) \
  X(COSPI, cospi, 1, cospi(a)) \
  X(ERF, erf, 1, erf(a)) \
  X(ERFC, erfc, 1, erfc(a)) \
  X(ERFCINV, erfcinv, 1, erfcinv(a)) \
  X(ERFCX, erfcx, 1, erfcx(a)) \
  X(ERFINV, erfinv, 1, erfinv(a)) \
  X(EXP, exp, 1, exp(a)) \
  X(EXP2, exp2, 1, exp2(a)) \
  X(EXP10, exp10, 1, exp10(a)) \
  X(EXPM1, expm1, 1, expm1(a)) \
  X(FLOOR, floor, 1, floor(a)) \
  X(J0, j0, 1, j0(a)) \
  X(J1, j1, 1, j1(a)) \
  X(LGAMMA, lgamma, 1, lgamma(a)) \
  X(LOG, log, 1, log(a)) \
  X(LOG10, log10, 1, log10(a)) \
  X(LOG1P, log1p, 1, log1p(a)) \
  X(LOG2, log2, 1, log2(a)) \
  X(LOGB, logb, 1, logb(a)) \
  X(NORMCDF, normcdf, 1, normcdf(a)) \
  X(NORMCDFINV, normcdfinv, 1, normcdfinv(a)) \
  X(RCBRT, rcbrt, 1, rcbrt(a)) \
  X(RINT, rint, 1, rint(a)) \
  X(ROUND, round, 1, round(a)) \
  X(RSQRT, rsqrt, 1, rsqrt(a)) \
  X(SIN, sin, 1, sin(a)) \
  X(SINH, sinh, 1, sinh(a)) \
  X(SINPI, sinpi, 1, sinpi(a)) \
  X(SQRT, sqrt, 1, sqrt(a)) \
  X(TAN, tan, 1, tan(a)) \
  X(TANH, tanh, 1, tanh(a)) \
  X(TGAMMA, tgamma, 1, tgamma(a)) \
  X(TRUNC, trunc, 1, trunc(a)) \
  X(Y0, y0, 1, y0(a)) \
  X(Y1, y1, 1, y1(a)) \
  X(SIGMOID, sigmoid, 1, sigmoid(a)) \
  X(RELU, relu, 1, maximum(a, T{0})) \
  X(IS_NAN, is_nan, 1, truth<T>(isnan(a))) \
  X(IS_FINITE, is_finite, 1, truth<T>(isfinite(a))) \
  X(ATAN2, atan2, 2, atan2(a, b)) \
  X(BIPOLAR_SIGMOID, bipolar_sigmoid, 2, tanh(a * b / 2)) \
  X(COPYSIGN, copysign, 2, copysign(a, b)) \
  X(FDIM, fdim, 2, fdim(a, b)) \
  X(FDIVIDE, fdivide, 2, a / b) \
  X(FMAX, fmax, 2, fmax(a, b)) \
  X(FMIN, fmin, 2, fmin(a, b)) \
  X(FMOD, fmod, 2, fmod(a, b)) \
  X(HYPOT, hypot, 2, hypot(a, b)) \
  X(MAX, max, 2, maximum(a, b)) \
  X(MIN, min, 2, minimum(a, b)) \
  X(NEXTAFTER, nextafter, 2, nextafter(a, b)) \
  X(POW, pow, 2, pow(a, b)) \
  X(REMAINDER, remainder, 2, remainder(a, b)) \
  X(CLAMP, clamp, 3, minimum(maximum(a, b), c)) \
  X(FMA, fma, 3, fma(a, b, c)) \
  X(SELECT, select, 3, a != 0 ? b : c) \
  X(FLOOR_DIV, floor_div, 2, floored_quotient(a, b)) \
  X(FLOOR_MOD, floor_mod, 2, floored_residue(a, b))

#define BELAY_INTEGER_FUNCTIONS(X) \
  X(NEGATE, negate, 1, negated(a)) \
  X(ADD, add, 2, wrapping(a) + wrapping(b)) \
  X(SUBTRACT, subtract, 2, wrapping(a) - wrapping(b)) \
  X(MULTIPLY, multiply, 2, wrapping(a) * wrapping(b)) \
  X(DIVIDE, divide, 2, quotient(a, b)) \
  X(LESS, less, 2, truth<T>(a < b)) \
  X(LESS_EQUAL, less_equal, 2, truth<T>(a <= b)) \
  X(EQUAL, equal, 2, truth<T>(a == b)) \
  X(NOT_EQUAL, not_equal, 2, truth<T>(a != b)) \
  X(GREATER, greater, 2, truth<T>(a > b)) \
  X(GREATER_EQUAL, greater_equal, 2, truth<T>(a >= b)) \
  X(ABS, abs, 1, magnitude(a)) \
  X(RELU, relu, 1, greater(a, T{0})) \
  X(FMOD, fmod, 2, residue(a, b)) \
  X(MAX, max, 2, greater(a, b)) \
  X(MIN, min, 2, lesser(a, b)) \
  X(POW, pow, 2, power(a, b)) \
  X(CLAMP, clamp, 3, lesser(greater(a, b), c)) \
  X(SELECT, select, 3, a != 0 ? b : c) \
  X(FLOOR_DIV, floor_div, 2, quotient(a, b) - truth<T>(truncates_upward(a, b))) \
  X(FLOOR_MOD, floor_mod, 2, residue(a, b) + (truncates_upward(a, b) ? b : T{0})) \
  X(BIT_NOT, bit_not, 1, ~a) \
  X(BIT_AND, bit_and, 2, a & b) \
  X(BIT_OR, bit_or, 2, a | b) \
  X(BIT_XOR, bit_xor, 2, a ^ b) \
  X(SHIFT_LEFT, shift_left, 2, shifted_left(a, b)) \
  X(SHIFT_RIGHT, shift_right, 2, shifted_right(a, b)) \
  X(BIT_COUNT, bit_count, 1, bits_set_in(a))
// clang-format on

namespace belay::kernels {

#ifndef __CUDACC__
// CUDA has these, and standard C lacks them (or, for lgamma, has one that is not thread-safe).
double cospi(double x);
double erfcinv(double x);
double erfcx(double x);
double erfinv(double x);
double exp10(double x);
double j0(double x);
double j1(double x);
double lgamma(double x);
double normcdf(double x);
double normcdfinv(double x);
double rcbrt(double x);
double rsqrt(double x);
double sinpi(double x);
double y0(double x);
double y1(double x);
#endif

template <class T>
BELAY_SHARED T truth(bool condition) {
  return condition ? T{1} : T{0};
}

// Unlike fmax and fmin, these propagate NaN.
template <class T>
BELAY_SHARED T maximum(T a, T b) {
  return a >= b || isnan(a) ? a : b;
}

template <class T>
BELAY_SHARED T minimum(T a, T b) {
  return a <= b || isnan(a) ? a : b;
}

// The exponential cannot overflow, so the lower tail keeps its precision.
template <class T>
BELAY_SHARED T sigmoid(T x) {
  const T small = exp(-fabs(x));
  return (x < 0 ? small : T{1}) / (1 + small);
}

// With the sign of b, as NumPy's % has it.
template <class T>
BELAY_SHARED T floored_residue(T a, T b) {
  const T rest = fmod(a, b);
  if (rest == 0) {
    return copysign(T{0}, b);
  }
  return (rest < 0) == (b < 0) ? rest : rest + b;
}

// The floor of the exact quotient, which a / b may have rounded up to an integer.
template <class T>
BELAY_SHARED T floored_quotient(T a, T b) {
  const T rest = fmod(a, b);
  const T whole = (a - rest) / b - truth<T>(rest != 0 && (rest < 0) != (b < 0));
  if (b == 0 || whole == 0) {
    return b == 0 ? a / b : copysign(T{0}, a / b);
  }
  return floor(whole) + truth<T>(whole - floor(whole) > T{0.5});
}

// The parameters that a function does not take are ignored.
#define BELAY_DEFINE(is_floating, name, value)                                              \
  template <class T>                                                                        \
    requires(kIsFloating<T> == (is_floating))                                               \
  BELAY_SHARED T op_##name(T a, [[maybe_unused]] T b = T{0}, [[maybe_unused]] T c = T{0}) { \
    return static_cast<T>(value);                                                           \
  }
#define BELAY_FOR_FLOATS(constant, name, arity, value) BELAY_DEFINE(true, name, value)
#define BELAY_FOR_INTEGERS(constant, name, arity, value) BELAY_DEFINE(false, name, value)
BELAY_FUNCTIONS(BELAY_FOR_FLOATS)
BELAY_INTEGER_FUNCTIONS(BELAY_FOR_INTEGERS)
#undef BELAY_FOR_INTEGERS
#undef BELAY_FOR_FLOATS
#undef BELAY_DEFINE

// A cast from a float to an integer truncates and saturates, and NaN becomes 0. C++ leaves the last two undefined.
template <class To, class From>
BELAY_SHARED To op_cast(From stored) {
  const Computed<From> value = stored;
  if constexpr (kIsFloating<From> && !kIsFloating<To>) {
    constexpr auto kGreatest = static_cast<To>(~u64{0} >> (64 - 8 * sizeof(To) + (kIsSigned<To> ? 1 : 0)));
    constexpr auto kLeast = static_cast<To>(~kGreatest);
    if (isnan(value)) {
      return 0;
    }
    if (value >= static_cast<Computed<From>>(kGreatest)) {
      return kGreatest;
    }
    if (value <= static_cast<Computed<From>>(kLeast)) {
      return kLeast;
    }
  }
  return static_cast<To>(value);
}

}  // namespace belay::kernels
