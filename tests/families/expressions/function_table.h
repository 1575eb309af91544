// Every element-wise function, with the error that it is allowed.
//
// An error is the distance from the correctly rounded result, in units in the last place. The bounds are those of the
// CUDA C++ Programming Guide's appendix "Mathematical Functions", for the functions that it has. 0 means exact on every
// device; on the CPU any other bound is at least kLeastCpuUlps.
#pragma once

#include <belay.h>

#include <cstddef>
#include <cstdint>
#include <iterator>

namespace belay::test {

inline constexpr uint64_t kLeastCpuUlps = 4;

template <class T>
struct PerType {
  T f32;
  T f64;

  constexpr T of(belay_type type) const { return type == BELAY_F32 ? f32 : f64; }
};

struct Interval {
  double low;
  double high;
};

// Where a result can be far smaller than the terms that make it, an absolute error is allowed as well.
struct AbsoluteBound {
  PerType<double> error;
  bool (*applies_to)(double argument);
};

inline constexpr AbsoluteBound kBessel{{2.2e-6, 5e-12}, [](double a) { return a < -0.5 || a > 0.5; }};
inline constexpr AbsoluteBound kLogGamma{{1e-5, 5e-14}, [](double a) { return a > -23.0001 && a < -2.2637; }};

struct FunctionRow {
  belay_op op;
  const char* name;
  size_t inputs;
  PerType<uint64_t> ulps;
  Interval busiest;  // sampled densely, besides the samples of all numbers
  AbsoluteBound absolute{};
};

inline constexpr FunctionRow kFunctions[] = {
    {BELAY_OP_NEGATE, "negate", 1, {0, 0}, {-9, 9}},
    {BELAY_OP_ADD, "add", 2, {0, 0}, {-9, 9}},
    {BELAY_OP_SUBTRACT, "subtract", 2, {0, 0}, {-9, 9}},
    {BELAY_OP_MULTIPLY, "multiply", 2, {0, 0}, {-9, 9}},
    {BELAY_OP_DIVIDE, "divide", 2, {0, 0}, {-9, 9}},
    {BELAY_OP_LESS, "less", 2, {0, 0}, {-9, 9}},
    {BELAY_OP_LESS_EQUAL, "less_equal", 2, {0, 0}, {-9, 9}},
    {BELAY_OP_EQUAL, "equal", 2, {0, 0}, {-9, 9}},
    {BELAY_OP_NOT_EQUAL, "not_equal", 2, {0, 0}, {-9, 9}},
    {BELAY_OP_GREATER, "greater", 2, {0, 0}, {-9, 9}},
    {BELAY_OP_GREATER_EQUAL, "greater_equal", 2, {0, 0}, {-9, 9}},
    {BELAY_OP_ABS, "abs", 1, {0, 0}, {-9, 9}},
    {BELAY_OP_ACOS, "acos", 1, {2, 2}, {-1, 1}},
    {BELAY_OP_ACOSH, "acosh", 1, {4, 3}, {1, 9}},
    {BELAY_OP_ASIN, "asin", 1, {2, 2}, {-1, 1}},
    {BELAY_OP_ASINH, "asinh", 1, {3, 3}, {-9, 9}},
    {BELAY_OP_ATAN, "atan", 1, {2, 2}, {-9, 9}},
    {BELAY_OP_ATANH, "atanh", 1, {3, 2}, {-1, 1}},
    {BELAY_OP_CBRT, "cbrt", 1, {1, 1}, {-9, 9}},
    {BELAY_OP_CEIL, "ceil", 1, {0, 0}, {-9, 9}},
    {BELAY_OP_COS, "cos", 1, {2, 2}, {-99, 99}},
    {BELAY_OP_COSH, "cosh", 1, {2, 1}, {-720, 720}},
    {BELAY_OP_COSPI, "cospi", 1, {1, 2}, {-9, 9}},
    {BELAY_OP_ERF, "erf", 1, {2, 2}, {-7, 7}},
    {BELAY_OP_ERFC, "erfc", 1, {4, 5}, {-7, 28}},
    {BELAY_OP_ERFCINV, "erfcinv", 1, {4, 6}, {0, 2}},
    {BELAY_OP_ERFCX, "erfcx", 1, {4, 4}, {-27, 120}},
    {BELAY_OP_ERFINV, "erfinv", 1, {2, 5}, {-1, 1}},
    {BELAY_OP_EXP, "exp", 1, {2, 1}, {-750, 750}},
    {BELAY_OP_EXP2, "exp2", 1, {2, 1}, {-1080, 1080}},
    {BELAY_OP_EXP10, "exp10", 1, {2, 1}, {-330, 330}},
    {BELAY_OP_EXPM1, "expm1", 1, {1, 1}, {-50, 720}},
    {BELAY_OP_FLOOR, "floor", 1, {0, 0}, {-9, 9}},
    {BELAY_OP_J0, "j0", 1, {9, 7}, {-99, 99}, kBessel},
    {BELAY_OP_J1, "j1", 1, {9, 7}, {-99, 99}, kBessel},
    {BELAY_OP_LGAMMA, "lgamma", 1, {6, 4}, {-40, 40}, kLogGamma},
    {BELAY_OP_LOG, "log", 1, {1, 1}, {0, 2}},
    {BELAY_OP_LOG10, "log10", 1, {2, 1}, {0, 2}},
    {BELAY_OP_LOG1P, "log1p", 1, {1, 1}, {-1, 2}},
    {BELAY_OP_LOG2, "log2", 1, {1, 1}, {0, 2}},
    {BELAY_OP_LOGB, "logb", 1, {0, 0}, {-9, 9}},
    {BELAY_OP_NORMCDF, "normcdf", 1, {5, 5}, {-39, 9}},
    {BELAY_OP_NORMCDFINV, "normcdfinv", 1, {5, 8}, {0, 1}},
    {BELAY_OP_RCBRT, "rcbrt", 1, {1, 1}, {-9, 9}},
    {BELAY_OP_RINT, "rint", 1, {0, 0}, {-9, 9}},
    {BELAY_OP_ROUND, "round", 1, {0, 0}, {-9, 9}},
    {BELAY_OP_RSQRT, "rsqrt", 1, {2, 1}, {0, 9}},
    {BELAY_OP_SIN, "sin", 1, {2, 2}, {-99, 99}},
    {BELAY_OP_SINH, "sinh", 1, {3, 2}, {-720, 720}},
    {BELAY_OP_SINPI, "sinpi", 1, {1, 2}, {-9, 9}},
    {BELAY_OP_SQRT, "sqrt", 1, {0, 0}, {0, 9}},
    {BELAY_OP_TAN, "tan", 1, {4, 2}, {-99, 99}},
    {BELAY_OP_TANH, "tanh", 1, {2, 1}, {-22, 22}},
    {BELAY_OP_TGAMMA, "tgamma", 1, {5, 10}, {-185, 175}},
    {BELAY_OP_TRUNC, "trunc", 1, {0, 0}, {-9, 9}},
    {BELAY_OP_Y0, "y0", 1, {9, 7}, {0, 99}, kBessel},
    {BELAY_OP_Y1, "y1", 1, {9, 7}, {0, 99}, kBessel},
    {BELAY_OP_SIGMOID, "sigmoid", 1, {4, 4}, {-750, 40}},
    {BELAY_OP_RELU, "relu", 1, {0, 0}, {-9, 9}},
    {BELAY_OP_IS_NAN, "is_nan", 1, {0, 0}, {-9, 9}},
    {BELAY_OP_IS_FINITE, "is_finite", 1, {0, 0}, {-9, 9}},
    {BELAY_OP_ATAN2, "atan2", 2, {3, 2}, {-9, 9}},
    {BELAY_OP_BIPOLAR_SIGMOID, "bipolar_sigmoid", 2, {4, 4}, {-9, 9}},
    {BELAY_OP_COPYSIGN, "copysign", 2, {0, 0}, {-9, 9}},
    {BELAY_OP_FDIM, "fdim", 2, {0, 0}, {-9, 9}},
    {BELAY_OP_FDIVIDE, "fdivide", 2, {0, 0}, {-9, 9}},
    {BELAY_OP_FMAX, "fmax", 2, {0, 0}, {-9, 9}},
    {BELAY_OP_FMIN, "fmin", 2, {0, 0}, {-9, 9}},
    {BELAY_OP_FMOD, "fmod", 2, {0, 0}, {-99, 99}},
    {BELAY_OP_HYPOT, "hypot", 2, {3, 2}, {-9, 9}},
    {BELAY_OP_MAX, "max", 2, {0, 0}, {-9, 9}},
    {BELAY_OP_MIN, "min", 2, {0, 0}, {-9, 9}},
    {BELAY_OP_NEXTAFTER, "nextafter", 2, {0, 0}, {-9, 9}},
    {BELAY_OP_POW, "pow", 2, {4, 2}, {-40, 160}},
    {BELAY_OP_REMAINDER, "remainder", 2, {0, 0}, {-99, 99}},
    {BELAY_OP_CLAMP, "clamp", 3, {0, 0}, {-9, 9}},
    {BELAY_OP_FMA, "fma", 3, {0, 0}, {-9, 9}},
    {BELAY_OP_SELECT, "select", 3, {0, 0}, {-9, 9}},
};

static_assert(std::size(kFunctions) == BELAY_OP_SELECT - BELAY_OP_NEGATE + 1);

constexpr const FunctionRow& row_for(belay_op op) { return kFunctions[op - BELAY_OP_NEGATE]; }

}  // namespace belay::test
