// Windows' C library promises no accuracy for its Bessel functions, so these are Boost's.
#include "system/math.h"

#include <boost/math/special_functions/detail/bessel_y0.hpp>
#include <boost/math/special_functions/detail/bessel_y1.hpp>
#include <cmath>
#include <limits>

namespace belay::system {
namespace {

namespace bessel = boost::math::detail;

template <class Function>
double of_first_kind(double x, Function function) {
  if (std::isfinite(x)) {
    return static_cast<double>(function(x));
  }
  return std::isnan(x) ? x : 0;
}

template <class Function>
double of_second_kind(double x, Function function) {
  using Limits = std::numeric_limits<double>;
  if (x <= 0) {
    return x == 0 ? -Limits::infinity() : Limits::quiet_NaN();
  }
  return of_first_kind(x, [&](long double wide) { return function(wide, boost::math::policies::policy<>()); });
}

}  // namespace

double exp10(double x) { return static_cast<double>(std::pow(10.0L, x)); }

// MinGW's sets a global sign, which nothing reads.
double log_gamma(double x) { return static_cast<double>(std::lgamma(static_cast<long double>(x))); }

double bessel_j0(double x) { return of_first_kind(x, bessel::bessel_j0<long double>); }
double bessel_j1(double x) { return of_first_kind(x, bessel::bessel_j1<long double>); }
double bessel_y0(double x) {
  return of_second_kind(x, bessel::bessel_y0<long double, boost::math::policies::policy<>>);
}
double bessel_y1(double x) {
  return of_second_kind(x, bessel::bessel_y1<long double, boost::math::policies::policy<>>);
}

}  // namespace belay::system
