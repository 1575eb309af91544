// Arithmetic is vectorised by the compiler, from the definitions that the GPU uses. The common transcendental functions
// are Highway's, and the rare ones the C library's, an element at a time.
#include "families/expressions/loops.h"

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <cfloat>
#include <cstring>

#include "belay/expression.h"
#include "kernels/expressions/functions.h"

namespace belay::expressions::BELAY_ISA {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Without fused multiply-adds Highway's functions miss their stated accuracy, and one lane would gain nothing.
constexpr bool kHasVectorMath = HWY_NATIVE_FMA;

// A vector form of a function, valid where the argument (or its magnitude) is in [kLeast, kGreatest]. Other arguments
// go to the scalar form, so special cases behave as in the C library.
template <belay_op Op, class T>
struct VectorForm {};

template <class T>
constexpr T kLeastNormal = sizeof(T) == sizeof(float) ? T{FLT_MIN} : static_cast<T>(DBL_MIN);
template <class T>
constexpr T kGreatestExponent = sizeof(T) == sizeof(float) ? 87 : 706;
template <class T>
constexpr T kHuge = sizeof(T) == sizeof(float) ? static_cast<T>(1e37) : static_cast<T>(1e307);
template <class T>
constexpr T kTiny = 16 * kLeastNormal<T>;

#define BELAY_VECTOR_FORM(constant, by_magnitude, least, greatest, value) \
  template <class T>                                                      \
  struct VectorForm<BELAY_OP_##constant, T> {                             \
    static constexpr bool kByMagnitude = by_magnitude;                    \
    static constexpr T kLeast = least;                                    \
    static constexpr T kGreatest = greatest;                              \
    template <class D, class V>                                           \
    static HWY_INLINE V apply(D d, V x) {                                 \
      return value;                                                       \
    }                                                                     \
  }
BELAY_VECTOR_FORM(EXP, true, 0, kGreatestExponent<T>, hn::Exp(d, x));
BELAY_VECTOR_FORM(EXPM1, true, kTiny<T>, kGreatestExponent<T>, hn::Expm1(d, x));
BELAY_VECTOR_FORM(LOG, false, kTiny<T>, kHuge<T>, hn::Log(d, x));
BELAY_VECTOR_FORM(LOG1P, false, kTiny<T>, kHuge<T>, hn::Log1p(d, x));
BELAY_VECTOR_FORM(SIN, true, kTiny<T>, 1000, hn::Sin(d, x));
BELAY_VECTOR_FORM(COS, true, kTiny<T>, 1000, hn::Cos(d, x));
BELAY_VECTOR_FORM(TANH, true, kTiny<T>, kHuge<T>, hn::Tanh(d, x));
BELAY_VECTOR_FORM(SIGMOID, true, 0, kGreatestExponent<T>,
                  hn::Div(hn::Set(d, 1), hn::Add(hn::Set(d, 1), hn::Exp(d, hn::Neg(x)))));
#undef BELAY_VECTOR_FORM

// An element's value never depends on its neighbours or its place: the last few go through a padded vector.
template <class Form, class T, class Scalar>
HWY_INLINE void map_vectors(T* result, const T* a, size_t count, Scalar scalar) {
  const hn::ScalableTag<T> d;
  constexpr size_t kLanes = hn::MaxLanes(hn::ScalableTag<T>());
  const auto map_one = [&](T* out, const T* in) HWY_ATTR {
    const auto x = hn::LoadU(d, in);
    const auto size = Form::kByMagnitude ? hn::Abs(x) : x;
    const auto holds = hn::And(hn::Ge(size, hn::Set(d, Form::kLeast)), hn::Le(size, hn::Set(d, Form::kGreatest)));
    hn::StoreU(hn::IfThenElse(holds, Form::apply(d, x), x), d, out);
    if (!hn::AllTrue(d, holds)) {
      T held[kLanes];
      hn::StoreU(hn::IfThenElseZero(holds, hn::Set(d, 1)), d, held);
      for (size_t lane = 0; lane < kLanes; ++lane) {
        out[lane] = held[lane] != 0 ? out[lane] : scalar(out[lane]);
      }
    }
  };

  size_t done = 0;
  for (; done + kLanes <= count; done += kLanes) {
    map_one(result + done, a + done);
  }
  if (done < count) {
    T padded[kLanes];
    hn::StoreU(hn::Set(d, 1), d, padded);
    std::memcpy(padded, a + done, (count - done) * sizeof(T));
    map_one(padded, padded);
    std::memcpy(result + done, padded, (count - done) * sizeof(T));
  }
}

template <belay_op Op, unsigned Arity, class T, class Scalar>
HWY_INLINE void map(T* result, const T* a, const T* b, const T* c, size_t count, Scalar scalar) {
  if constexpr (kHasVectorMath && requires { VectorForm<Op, T>::kLeast; }) {
    map_vectors<VectorForm<Op, T>>(result, a, count, [&](T x) { return scalar(x, 0, 0); });
  } else if constexpr (Op == BELAY_OP_BIPOLAR_SIGMOID) {
    map<BELAY_OP_MULTIPLY, 2>(result, a, b, c, count, [](T x, T slope, T) { return x * slope / 2; });
    map<BELAY_OP_TANH, 1>(result, result, b, c, count, [](T x, T, T) { return kernels::op_tanh(x); });
  } else {
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (size_t i = 0; i < count; ++i) {
      result[i] = scalar(a[i], Arity > 1 ? b[i] : 0, Arity > 2 ? c[i] : 0);
    }
  }
}

#define BELAY_LOOP(constant, name, arity, value)                                                                 \
  template <class T>                                                                                             \
  void loop_##name(void* result, const void* a, const void* b, const void* c, size_t count) {                    \
    map<BELAY_OP_##constant, arity>(static_cast<T*>(result), static_cast<const T*>(a), static_cast<const T*>(b), \
                                    static_cast<const T*>(c), count,                                             \
                                    [](T x, T y, T z) { return kernels::op_##name(x, y, z); });                  \
  }
BELAY_FUNCTIONS(BELAY_LOOP)
#undef BELAY_LOOP

#define BELAY_ENTRY(constant, name, arity, value) loop_##name<T>,
template <class T>
constexpr Loop kLoops[]{BELAY_FUNCTIONS(BELAY_ENTRY)};
#undef BELAY_ENTRY

}  // namespace

const Loops loops{kLoops<float>, kLoops<double>};

}  // namespace belay::expressions::BELAY_ISA
