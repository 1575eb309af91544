// Mathematical functions that standard C lacks, or has in a form that is not thread-safe.
#pragma once

namespace belay::system {

// Calls a function whose long double arithmetic needs at least 64 bits of precision.
double with_full_long_double(double (*function)(double), double x);

double exp10(double x);
double log_gamma(double x);

// Bessel functions of the first and second kinds, as POSIX defines them.
double bessel_j0(double x);
double bessel_j1(double x);
double bessel_y0(double x);
double bessel_y1(double x);

}  // namespace belay::system
