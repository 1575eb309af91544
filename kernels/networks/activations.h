// Activation functions. A Value is a float, or a vector of them that has the operators and a logistic() of its own.
#pragma once

#include "kernels/common/common.h"

namespace belay::kernels {

inline constexpr float kLog2OfE = 1.44269504F;

#ifdef __CUDACC__

// One instruction each, and good to two units in the last place.
__device__ inline float quick_exp2(float x) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
__device__ inline float quick_reciprocal(float x) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

#endif

// Within 1e-6 of the true value, at the infinities too, and NaN for NaN.
BELAY_SHARED float logistic(float x) {
#ifdef __CUDACC__
  return quick_reciprocal(1.0F + quick_exp2(-kLog2OfE * x));
#else
  return 1.0F / (1.0F + expf(-x));
#endif
}

// Keeps a NaN.
BELAY_SHARED float rectified(float x) { return x < 0 ? 0.0F : x; }

template <class Value>
BELAY_SHARED Value bipolar(Value x) {
  const Value half = logistic(x);
  return half + half - 1.0F;
}

template <class Value>
BELAY_SHARED Value hyperbolic_tangent(Value x) {
  return bipolar(x + x);
}

// A perceptron's. tanh is the bipolar sigmoid of slope 2.
enum class Activation : u8 { kLinear, kRelu, kSigmoid, kBipolar };

template <class Value>
BELAY_SHARED Value activate(Activation activation, float slope, Value x) {
  switch (activation) {
    case Activation::kRelu:
      return rectified(x);
    case Activation::kSigmoid:
      return logistic(x);
    case Activation::kBipolar:
      return bipolar(x * slope);
    default:
      return x;
  }
}

}  // namespace belay::kernels
