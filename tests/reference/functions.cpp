#include "reference/functions.h"

#include <cmath>
#include <stdexcept>
#include <string>

#include "reference/quad.h"

namespace belay::reference {
namespace {

// A Quad has more than twice the digits of a double, so rounding a sum, product, quotient or root again does no harm.
Quad pi() { return acosq(-1); }
Quad truth(bool condition) { return condition ? 1 : 0; }
Quad greater_of(Quad a, Quad b) { return isnanq(a) || a > b ? a : b; }
Quad lesser_of(Quad a, Quad b) { return isnanq(a) || a < b ? a : b; }

// Each function solved here is concave, and the start is on the side from which Newton's method never overshoots.
template <class Step>
Quad newton(Quad x, Step step) {
  constexpr int kMostSteps = 50;
  for (int i = 0; i < kMostSteps; ++i) {
    const Quad change = step(x);
    x -= change;
    if (fabsq(change) <= fabsq(x) * 1e-20) {
      return x;
    }
  }
  throw std::logic_error("Newton's method did not converge");
}

Quad erf_slope(Quad x) { return 2 / sqrtq(pi()) * expq(-x * x); }

// For y from -1/2 to 1/2.
Quad central_erfinv(Quad y) {
  return y == 0 ? y : newton(0, [&](Quad x) { return (erfq(x) - y) / erf_slope(x); });
}

// For y up to 1/2. It solves log(erfc(x)) = log(y), which stays well scaled far into the tail.
Quad tail_erfcinv(Quad y) {
  const Quad start = sqrtq(-logq(y));
  if (!finiteq(start)) {
    return start;
  }
  return newton(start, [&](Quad x) {
    const Quad tail = erfcq(x);
    return -logq(tail / y) * tail / erf_slope(x);
  });
}

Quad erfinv(Quad y) { return fabsq(y) <= 0.5 ? central_erfinv(y) : copysignq(tail_erfcinv(1 - fabsq(y)), y); }
Quad erfcinv(Quad y) { return y < 0.5 ? tail_erfcinv(y) : erfinv(1 - y); }

Quad erfcx(Quad x) {
  constexpr double kLargestUnscaled = 100;  // soon after, exp(x^2) overflows even here
  if (x <= kLargestUnscaled) {
    return expq(x * x) * erfcq(x);
  }
  // Abramowitz and Stegun, 7.1.23.
  Quad sum = 0;
  Quad term = 1;
  for (int n = 1; n <= 10; ++n) {
    sum += term;
    term *= -(2 * n - 1) / (2 * x * x);
  }
  return sum / (x * sqrtq(pi()));
}

// Both reduce the argument exactly, so that their zeros are exact.
Quad sinpi(Quad x) {
  const Quad turn = remainderq(x, 2);
  return sinq(pi() * (fabsq(turn) > 0.5 ? copysignq(1, turn) - turn : turn));
}

Quad cospi(Quad x) { return sinq(pi() * (0.5 - fabsq(remainderq(x, 2)))); }

struct Definition {
  std::string_view name;
  Quad (*value)(Quad a, Quad b, Quad c);
};

#define DEFINE(name, formula) \
  {#name, [](Quad a, [[maybe_unused]] Quad b, [[maybe_unused]] Quad c) -> Quad { return formula; }}

constexpr Definition kDefinitions[] = {
    DEFINE(negate, -a),
    DEFINE(add, a + b),
    DEFINE(subtract, a - b),
    DEFINE(multiply, (a * b)),
    DEFINE(divide, a / b),
    DEFINE(less, truth(a < b)),
    DEFINE(less_equal, truth(a <= b)),
    DEFINE(equal, truth(a == b)),
    DEFINE(not_equal, truth(a != b)),
    DEFINE(greater, truth(a > b)),
    DEFINE(greater_equal, truth(a >= b)),
    DEFINE(abs, fabsq(a)),
    DEFINE(acos, acosq(a)),
    DEFINE(acosh, acoshq(a)),
    DEFINE(asin, asinq(a)),
    DEFINE(asinh, asinhq(a)),
    DEFINE(atan, atanq(a)),
    DEFINE(atanh, atanhq(a)),
    DEFINE(cbrt, cbrtq(a)),
    DEFINE(ceil, ceilq(a)),
    DEFINE(cos, cosq(a)),
    DEFINE(cosh, coshq(a)),
    DEFINE(cospi, cospi(a)),
    DEFINE(erf, erfq(a)),
    DEFINE(erfc, erfcq(a)),
    DEFINE(erfcinv, erfcinv(a)),
    DEFINE(erfcx, erfcx(a)),
    DEFINE(erfinv, erfinv(a)),
    DEFINE(exp, expq(a)),
    DEFINE(exp2, exp2q(a)),
    DEFINE(exp10, powq(10, a)),
    DEFINE(expm1, expm1q(a)),
    DEFINE(floor, floorq(a)),
    DEFINE(j0, j0q(a)),
    DEFINE(j1, j1q(a)),
    DEFINE(lgamma, lgammaq(a)),
    DEFINE(log, logq(a)),
    DEFINE(log10, log10q(a)),
    DEFINE(log1p, log1pq(a)),
    DEFINE(log2, log2q(a)),
    DEFINE(logb, logbq(a)),
    DEFINE(normcdf, erfcq(-a / sqrtq(2)) / 2),
    DEFINE(normcdfinv, -sqrtq(2) * erfcinv(2 * a)),
    DEFINE(rcbrt, 1 / cbrtq(a)),
    DEFINE(rint, rintq(a)),
    DEFINE(round, roundq(a)),
    DEFINE(rsqrt, 1 / sqrtq(a)),
    DEFINE(sin, sinq(a)),
    DEFINE(sinh, sinhq(a)),
    DEFINE(sinpi, sinpi(a)),
    DEFINE(sqrt, sqrtq(a)),
    DEFINE(tan, tanq(a)),
    DEFINE(tanh, tanhq(a)),
    DEFINE(tgamma, tgammaq(a)),
    DEFINE(trunc, truncq(a)),
    DEFINE(y0, y0q(a)),
    DEFINE(y1, y1q(a)),
    DEFINE(sigmoid, 1 / (1 + expq(-a))),
    DEFINE(relu, greater_of(a, 0)),
    DEFINE(is_nan, truth(isnanq(a))),
    DEFINE(is_finite, truth(finiteq(a))),
    DEFINE(atan2, atan2q(a, b)),
    DEFINE(bipolar_sigmoid, tanhq(a* b / 2)),
    DEFINE(copysign, copysignq(a, b)),
    DEFINE(fdim, fdimq(a, b)),
    DEFINE(fdivide, a / b),
    DEFINE(fmax, fmaxq(a, b)),
    DEFINE(fmin, fminq(a, b)),
    DEFINE(fmod, fmodq(a, b)),
    DEFINE(hypot, hypotq(a, b)),
    DEFINE(max, greater_of(a, b)),
    DEFINE(min, lesser_of(a, b)),
    DEFINE(pow, powq(a, b)),
    DEFINE(remainder, remainderq(a, b)),
    DEFINE(clamp, lesser_of(greater_of(a, b), c)),
    DEFINE(select, a != 0 ? b : c),
};

#undef DEFINE

template <class Real>
Function rounded_function(std::string_view name) {
  // These two are defined by the precision that they work in.
  if (name == "fma") {
    return [](double a, double b, double c) {
      return std::fma(static_cast<Real>(a), static_cast<Real>(b), static_cast<Real>(c));
    };
  }
  if (name == "nextafter") {
    return [](double a, double b, double) { return std::nextafter(static_cast<Real>(a), static_cast<Real>(b)); };
  }
  for (const Definition& definition : kDefinitions) {
    if (definition.name == name) {
      return [&definition](double a, double b, double c) { return static_cast<Real>(definition.value(a, b, c)); };
    }
  }
  throw std::logic_error("there is no reference function named " + std::string(name));
}

}  // namespace

Function function_named(std::string_view name, Precision precision) {
  return precision == Precision::kSingle ? rounded_function<float>(name) : rounded_function<double>(name);
}

}  // namespace belay::reference
