// The functions of kernels/expressions/functions.h that standard C lacks. A formula that would lose bits uses long
// double, which has eleven more.
#include <boost/math/special_functions/cos_pi.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/sin_pi.hpp>
#include <cmath>
#include <limits>
#include <numbers>

#include "kernels/expressions/functions.h"
#include "system/math.h"

namespace belay::kernels {
namespace {

namespace policies = boost::math::policies;

// Poles give infinities, as in C. Arguments outside a domain never get as far as Boost.
using Quiet =
    policies::policy<policies::overflow_error<policies::ignore_error>, policies::domain_error<policies::ignore_error>,
                     policies::rounding_error<policies::ignore_error>>;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr long double kSqrt2 = std::numbers::sqrt2_v<long double>;

// These use long double, themselves or through Boost.
namespace wide {

// The remainder is exact, and keeps Boost's own reduction within an int.
double cospi(double x) { return std::isfinite(x) ? boost::math::cos_pi(std::remainder(x, 2), Quiet()) + 0.0 : kNan; }

double sinpi(double x) {
  if (!std::isfinite(x)) {
    return kNan;
  }
  return x == std::trunc(x) ? std::copysign(0.0, x) : boost::math::sin_pi(std::remainder(x, 2), Quiet());
}

double erfinv(double x) {
  return std::abs(x) <= 1 ? std::copysign(boost::math::erf_inv(std::abs(x), Quiet()), x) : kNan;
}

double erfcinv(double x) { return x >= 0 && x <= 2 ? boost::math::erfc_inv(x, Quiet()) : kNan; }

double erfcx(double x) {
  constexpr double kAsymptotic = 25;
  constexpr int kTerms = 10;
  const long double big = x;
  if (x < kAsymptotic) {
    return static_cast<double>(std::exp(big * big) * std::erfc(big));
  }
  // 1 - 1 / (2 x^2) + 1 * 3 / (2 x^2)^2 - ..., from the last term.
  long double series = 1;
  for (int term = kTerms; term > 0; --term) {
    series = 1 - (2 * term - 1) * series / (2 * big * big);
  }
  return static_cast<double>(series * std::numbers::inv_sqrtpi_v<long double> / big);
}

double normcdf(double x) { return static_cast<double>(std::erfc(-x / kSqrt2) / 2); }

double normcdfinv(double x) { return static_cast<double>(0 - kSqrt2 * erfcinv(2 * x)); }

double rcbrt(double x) { return static_cast<double>(1 / std::cbrt(static_cast<long double>(x))); }

}  // namespace wide
}  // namespace

double cospi(double x) { return system::with_full_long_double(wide::cospi, x); }
double erfcinv(double x) { return system::with_full_long_double(wide::erfcinv, x); }
double erfcx(double x) { return system::with_full_long_double(wide::erfcx, x); }
double erfinv(double x) { return system::with_full_long_double(wide::erfinv, x); }
double normcdf(double x) { return system::with_full_long_double(wide::normcdf, x); }
double normcdfinv(double x) { return system::with_full_long_double(wide::normcdfinv, x); }
double rcbrt(double x) { return system::with_full_long_double(wide::rcbrt, x); }
double sinpi(double x) { return system::with_full_long_double(wide::sinpi, x); }

double exp10(double x) { return system::exp10(x); }
double j0(double x) { return system::bessel_j0(x); }
double j1(double x) { return system::bessel_j1(x); }
double lgamma(double x) { return system::log_gamma(x); }
double y0(double x) { return system::bessel_y0(x); }
double y1(double x) { return system::bessel_y1(x); }

double rsqrt(double x) { return 1 / std::sqrt(x); }

}  // namespace belay::kernels
