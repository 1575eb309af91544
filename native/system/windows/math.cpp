// Where Windows' C library lacks a function, or has one that is less accurate than Belay promises, Boost's stands in.
#include "system/math.h"

#include <boost/math/special_functions/detail/bessel_y0.hpp>
#include <boost/math/special_functions/detail/bessel_y1.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <cstdint>
#include <limits>

namespace belay::system {
namespace {

namespace bessel = boost::math::detail;

namespace policies = boost::math::policies;

using Policy =
    policies::policy<policies::overflow_error<policies::ignore_error>, policies::domain_error<policies::ignore_error>,
                     policies::pole_error<policies::ignore_error>, policies::rounding_error<policies::ignore_error>>;
using Limits = std::numeric_limits<double>;

double of_first_kind(double x, double (*function)(double)) {
  if (std::isfinite(x)) {
    return function(std::abs(x));
  }
  return std::isnan(x) ? x : 0;
}

// A long double has the range that tiny x needs, but its sine is wrong for huge x.
template <class Function>
double of_second_kind(double x, Function function) {
  if (x > 0) {
    return std::isinf(x) ? 0 : x < 1 ? static_cast<double>(function(static_cast<long double>(x))) : function(x);
  }
  return x == 0 ? -Limits::infinity() : Limits::quiet_NaN();
}

double wide_gamma(double x) {
  constexpr double kBeyondRange = 200;  // the result overflows or underflows; Boost would meet infinities first
  if (x == 0 || std::isnan(x)) {
    return 1 / x;
  }
  if (x < 0 && x == std::trunc(x)) {
    return Limits::quiet_NaN();
  }
  if (std::abs(x) > kBeyondRange) {
    return x > 0 ? Limits::infinity() : std::copysign(0.0, std::fmod(x, 2) < -1 ? 1 : -1);
  }
  return static_cast<double>(boost::math::tgamma(static_cast<long double>(x), Policy()));
}

double wide_log_gamma(double x) {
  if (!std::isfinite(x) || (x <= 0 && x == std::trunc(x))) {
    return std::isnan(x) ? x : Limits::infinity();
  }
  return static_cast<double>(boost::math::lgamma(static_cast<long double>(x), Policy()));
}

}  // namespace

// Windows starts each thread with the x87 unit rounding to a double's 53 bits.
double with_full_long_double(double (*function)(double), double x) {
  constexpr uint16_t kPrecisionBits = 0x300;
  uint16_t usual = 0;
  __asm__ volatile("fnstcw %0" : "=m"(usual));
  const uint16_t full = usual | kPrecisionBits;
  __asm__ volatile("fldcw %1" : "+r"(function) : "m"(full));  // the operands keep the call between the two changes
  double result = function(x);
  __asm__ volatile("fldcw %1" : "+x"(result) : "m"(usual));
  return result;
}

double exp10(double x) { return std::pow(10.0, x); }

double log_gamma(double x) { return with_full_long_double(wide_log_gamma, x); }

double bessel_j0(double x) { return of_first_kind(x, bessel::bessel_j0<double>); }
double bessel_j1(double x) { return std::copysign(1.0, x) * of_first_kind(x, bessel::bessel_j1<double>); }
double bessel_y0(double x) {
  return of_second_kind(x, [](auto own) { return bessel::bessel_y0(own, Policy()); });
}
double bessel_y1(double x) {
  return of_second_kind(x, [](auto own) { return bessel::bessel_y1(own, Policy()); });
}

}  // namespace belay::system

// These take the place of the C library's, inside Belay alone.
extern "C" {

double tgamma(double x) { return belay::system::with_full_long_double(belay::system::wide_gamma, x); }
float tgammaf(float x) { return static_cast<float>(tgamma(double{x})); }

// Goldberg, "What every computer scientist should know about floating-point arithmetic" (1991), theorem 4.
double log1p(double x) {
  return belay::system::with_full_long_double(
      [](double own) {
        const long double sum = 1.0L + own;
        return sum == 1 || own == belay::system::Limits::infinity()
                   ? own
                   : static_cast<double>(std::log(sum) * own / (sum - 1));
      },
      x);
}
float log1pf(float x) { return static_cast<float>(log1p(double{x})); }
}
