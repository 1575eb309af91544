// Floating-point arithmetic. The approximate instructions give the correctly rounded result, which a GPU's is near.
#include "user_kernels/interpreter/instructions/floats.h"

#include <cmath>
#include <limits>
#include <vector>

namespace belay::interpreter {
namespace {

using Arithmetic = double (*)(double a, double b, double c);

void lower_arithmetic(Lowering& in, const Scalar& type, const FloatRules& rules, size_t arity, Arithmetic arithmetic) {
  in.accept(".approx .full");
  const auto element = [=](uint64_t a, uint64_t b, uint64_t c) {
    return rules.encode(arithmetic(rules.decode(a), rules.decode(b), rules.decode(c)));
  };
  in.compute(in.output(0), in.sources(std::vector(arity, type)), for_each_element(type, Lowering::as_formula(element)),
             rules.rounding);
}

// Rounding to double and then to a format of under half its precision gives the same result as rounding once.
template <auto kFunction>
void lower_function(Lowering& in) {
  constexpr size_t kArity = std::is_invocable_v<decltype(kFunction), double> ? 1 : 2;
  const Scalar& type = in.type();
  lower_arithmetic(in, type, FloatRules::take(in, type), kArity, [](double a, [[maybe_unused]] double b, double) {
    if constexpr (kArity == 1) {
      return kFunction(a);
    } else {
      return kFunction(a, b);
    }
  });
}

void lower_fma(Lowering& in) {
  const Scalar& type = in.type();
  const FloatRules rules = FloatRules::take(in, type);
  const Arithmetic fused = [](double a, double b, double c) { return std::fma(a, b, c); };
  lower_arithmetic(in, type, rules, 3,
                   type.format != &kF64 && rules.rounding == Rounding::kNearestEven ? fma_to_odd : fused);
}

template <bool kIsLeast, bool kKeepsNan>
double extreme_of(double a, double b) {
  if (std::isnan(a) || std::isnan(b)) {
    return std::isnan(a) == kKeepsNan ? a : b;
  }
  const bool is_less = a < b || (a == b && std::signbit(a));
  return is_less == kIsLeast ? a : b;
}

template <bool kIsLeast>
void lower_float_extreme(Lowering& in) {
  if (in.accept(".NaN")) {
    lower_function<extreme_of<kIsLeast, true>>(in);
  } else {
    lower_function<extreme_of<kIsLeast, false>>(in);
  }
}

void lower_copy_sign(Lowering& in) {
  const Scalar& type = in.type();
  in.compute({type, type},
             [sign = uint64_t{1} << (type.bits - 1)](uint64_t a, uint64_t b) { return (a & sign) | (b & ~sign); });
}

void lower_test(Lowering& in) {
  const std::string_view test = in.take(".finite .infinite .number .notanumber .normal .subnormal");
  const Scalar& type = in.type();
  Lowering::require(!test.empty());
  in.compute({type}, [test, format = type.format](uint64_t a) {
    const double value = format->decode(a);
    if (test == ".finite" || test == ".infinite") {
      return test == ".finite" ? std::isfinite(value) : std::isinf(value);
    }
    if (test == ".number" || test == ".notanumber") {
      return std::isnan(value) == (test == ".notanumber");
    }
    return std::isfinite(value) && (format->flush(a) == a) == (test == ".normal");  // which zero counts as
  });
}

constexpr Opcode kFloatOpcodes[] = {
    {"add", lower_function<std::plus<double>{}>},
    {"sub", lower_function<std::minus<double>{}>},
    {"mul", lower_function<std::multiplies<double>{}>},
    {"div", lower_function<std::divides<double>{}>},
    {"fma mad", lower_fma},
    {"neg", lower_function<std::negate<double>{}>},
    {"abs", lower_function<[](double a) { return std::abs(a); }>},
    {"min", lower_float_extreme<true>},
    {"max", lower_float_extreme<false>},
    {"rcp", lower_function<[](double a) { return 1 / a; }>},
    {"sqrt", lower_function<[](double a) { return std::sqrt(a); }>},
    {"rsqrt", lower_function<[](double a) { return 1 / std::sqrt(a); }>},
    {"sin", lower_function<[](double a) { return std::sin(a); }>},
    {"cos", lower_function<[](double a) { return std::cos(a); }>},
    {"tanh", lower_function<[](double a) { return std::tanh(a); }>},
    {"lg2", lower_function<[](double a) { return std::log2(a); }>},
    {"ex2", lower_function<[](double a) { return std::exp2(a); }>},
    {"copysign", lower_copy_sign},
    {"testp", lower_test},
};

}  // namespace

std::span<const Opcode> float_opcodes() { return kFloatOpcodes; }

}  // namespace belay::interpreter
