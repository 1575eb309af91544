// IEEE 754's binary128, and its functions under libquadmath's names.
#pragma once

#ifndef __aarch64__

#include <quadmath.h>

namespace belay::reference {
using Quad = __float128;
}

#else

#include <cmath>

namespace belay::reference {

using Quad = long double;

// clang-format off
#define BELAY_QUAD_FUNCTIONS(X) \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atan2) X(atanh) X(cbrt) X(ceil) X(copysign) X(cos) X(cosh) X(erf) X(erfc) \
  X(exp) X(exp2) X(expm1) X(fabs) X(fdim) X(finite) X(floor) X(fmax) X(fmin) X(fmod) X(hypot) X(isnan) X(j0) X(j1) \
  X(lgamma) X(log) X(log10) X(log1p) X(log2) X(logb) X(pow) X(remainder) X(rint) X(round) X(sin) X(sinh) X(sqrt) X(tan) \
  X(tanh) X(tgamma) X(trunc) X(y0) X(y1)
// clang-format on
#define BELAY_ALIAS(name) inline constexpr auto name##q = ::name##l;
BELAY_QUAD_FUNCTIONS(BELAY_ALIAS)
#undef BELAY_ALIAS
#undef BELAY_QUAD_FUNCTIONS

}  // namespace belay::reference

#endif
