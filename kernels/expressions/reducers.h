// The state of each reduction over values of type T. A default one has seen no value. Each can add a value with its
// index, merge another state, and give the result for a line of `count` values.
#pragma once

#include "kernels/common/common.h"

namespace belay::kernels {

template <class T>
struct Sum {
  using Result = T;
  f64 total = 0;

  BELAY_SHARED void add(T value, u64 /*index*/) { total += static_cast<f64>(value); }
  BELAY_SHARED void merge(const Sum& other) { total += other.total; }
  [[nodiscard]] BELAY_SHARED Result result(u64 /*count*/) const { return static_cast<T>(total); }
};

template <class T>
struct Mean : Sum<T> {
  [[nodiscard]] BELAY_SHARED T result(u64 count) const { return static_cast<T>(this->total / static_cast<f64>(count)); }
};

template <class T>
struct CountNonFinite {
  using Result = i64;
  i64 total = 0;

  BELAY_SHARED void add(T value, u64 /*index*/) { total += isfinite(value) ? 0 : 1; }
  BELAY_SHARED void merge(const CountNonFinite& other) { total += other.total; }
  [[nodiscard]] BELAY_SHARED Result result(u64 /*count*/) const { return total; }
};

// The first of the least or greatest values, where NaN is beyond both. A state is given its values in rising order of
// index, but states may be merged in any.
template <class T, bool Greatest>
struct Extreme {
  static constexpr u64 kNone = ~u64{0};

  T best = 0;
  u64 position = kNone;

  BELAY_SHARED static bool beats(T a, T b) { return !(Greatest ? a <= b : a >= b) && !isnan(b); }

  BELAY_SHARED void add(T value, u64 index) {
    if (position == kNone || beats(value, best)) {
      *this = {value, index};
    }
  }

  BELAY_SHARED void merge(const Extreme& other) {
    const bool ties_earlier = other.position < position && !beats(best, other.best);
    if (other.position != kNone && (position == kNone || beats(other.best, best) || ties_earlier)) {
      *this = other;
    }
  }
};

template <class T, bool Greatest>
struct ExtremeValue : Extreme<T, Greatest> {
  using Result = T;
  [[nodiscard]] BELAY_SHARED Result result(u64 /*count*/) const { return this->best; }
};

template <class T, bool Greatest>
struct ExtremeIndex : Extreme<T, Greatest> {
  using Result = i64;
  [[nodiscard]] BELAY_SHARED Result result(u64 /*count*/) const { return static_cast<i64>(this->position); }
};

template <class T>
using Min = ExtremeValue<T, false>;
template <class T>
using Max = ExtremeValue<T, true>;
template <class T>
using ArgMin = ExtremeIndex<T, false>;
template <class T>
using ArgMax = ExtremeIndex<T, true>;

// Blue's method ("A portable Fortran program to find the Euclidean norm of a vector", 1978): squares that would
// overflow or underflow are summed apart, scaled by a power of two. The square of an f32 always fits an f64.
template <class T>
struct Norm {
  using Result = T;
  static constexpr f64 kSmall = 0x1p-511;
  static constexpr f64 kLarge = 0x1p486;
  static constexpr f64 kUp = 0x1p537;
  static constexpr f64 kDown = 0x1p-538;

  f64 small = 0;
  f64 middle = 0;
  f64 large = 0;

  BELAY_SHARED void add(T value, u64 /*index*/) {
    const f64 size = fabs(static_cast<f64>(value));
    if (sizeof(T) == sizeof(f64) && size > kLarge) {
      large += (size * kDown) * (size * kDown);
    } else if (sizeof(T) == sizeof(f64) && size < kSmall) {
      small += (size * kUp) * (size * kUp);
    } else {
      middle += size * size;
    }
  }

  BELAY_SHARED void merge(const Norm& other) {
    *this = {small + other.small, middle + other.middle, large + other.large};
  }

  [[nodiscard]] BELAY_SHARED Result result(u64 /*count*/) const {
    if (large > 0) {
      return static_cast<T>(sqrt(large + middle * kDown * kDown) / kDown);
    }
    return static_cast<T>(small > 0 ? hypot(sqrt(middle), sqrt(small) / kUp) : sqrt(middle));
  }
};

// The constant without its BELAY_REDUCE_, and the reducer.
#define BELAY_REDUCERS(X)             \
  X(SUM, Sum)                         \
  X(MEAN, Mean)                       \
  X(MIN, Min)                         \
  X(MAX, Max)                         \
  X(ARGMIN, ArgMin)                   \
  X(ARGMAX, ArgMax)                   \
  X(COUNT_NON_FINITE, CountNonFinite) \
  X(NORM, Norm)

}  // namespace belay::kernels
