#pragma once

#include "kernels/common.h"

namespace belay::kernels {

// Within 2e-6 of the true value; 0 and 1 at the infinities, and NaN for NaN.
BELAY_SHARED float logistic(float x) {
#ifdef __CUDACC__
  return __fdividef(1.0F, 1.0F + __expf(-x));
#else
  return 1.0F / (1.0F + expf(-x));
#endif
}

}  // namespace belay::kernels
