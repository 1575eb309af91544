#include "system/math.h"

#include <cmath>

namespace belay::system {

double with_full_long_double(double (*function)(double), double x) { return function(x); }

double exp10(double x) { return ::exp10(x); }

double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

double bessel_j0(double x) { return j0(x); }
double bessel_j1(double x) { return j1(x); }
double bessel_y0(double x) { return y0(x); }
double bessel_y1(double x) { return y1(x); }

}  // namespace belay::system
