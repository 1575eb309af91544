// The state of each reduction over values of type T. A default-constructed state has seen no value. Each can add a
// value with its index, merge another state, and give the result for a line of `count` values.
#pragma once

#include "kernels/common/numbers.h"

namespace belay::kernels {

template <class T>
struct Sum {
  using Result = T;
  Total<T> total = 0;

  BELAY_SHARED void add(T value, u64 /*index*/) { total += static_cast<Total<T>>(value); }
  BELAY_SHARED void merge(const Sum& other) { total += other.total; }
  [[nodiscard]] BELAY_SHARED Result result(u64 /*count*/) const { return static_cast<T>(total); }
};

template <class T>
struct Mean : Sum<T> {
  [[nodiscard]] BELAY_SHARED T result(u64 count) const { return static_cast<T>(this->total / static_cast<f64>(count)); }
};

// Sums the deviations from a pivot near the mean, and their squares, to avoid cancellation when the values are far from
// zero. The pivot starts as the first value, and each merge moves it to the mean.
template <class T>
struct Variance {
  using Result = T;
  f64 seen = 0;
  f64 pivot = 0;
  f64 deviations = 0;
  f64 squares = 0;

  BELAY_SHARED void add(T value, u64 /*index*/) {
    pivot = seen == 0 ? static_cast<f64>(value) : pivot;
    const f64 deviation = static_cast<f64>(value) - pivot;
    *this = {seen + 1, pivot, deviations + deviation, squares + deviation * deviation};
  }

  BELAY_SHARED void merge(const Variance& other) {
    if (seen == 0 || other.seen == 0) {
      *this = seen == 0 ? other : *this;
      return;
    }
    const f64 all = seen + other.seen;
    const f64 mean = pivot + (deviations + other.deviations + other.seen * (other.pivot - pivot)) / all;
    const Variance a = around(mean);
    const Variance b = other.around(mean);
    *this = {all, mean, a.deviations + b.deviations, a.squares + b.squares};
  }

  [[nodiscard]] BELAY_SHARED Variance around(f64 other_pivot) const {
    const f64 shift = pivot - other_pivot;
    return {seen, other_pivot, deviations + seen * shift, squares + shift * (2 * deviations + seen * shift)};
  }

  [[nodiscard]] BELAY_SHARED Result result(u64 /*count*/) const {
    return static_cast<T>(greater((squares - deviations * (deviations / seen)) / seen, 0.0));
  }
};

template <class T, bool NonFinite>
struct Count {
  using Result = i64;
  i64 total = 0;

  BELAY_SHARED void add(T value, u64 /*index*/) { total += (NonFinite ? !isfinite(value) : value != 0) ? 1 : 0; }
  BELAY_SHARED void merge(const Count& other) { total += other.total; }
  [[nodiscard]] BELAY_SHARED Result result(u64 /*count*/) const { return total; }
};

template <class T>
using CountNonFinite = Count<T, true>;
template <class T>
using CountNonZero = Count<T, false>;

// The first minimum or maximum, where NaN wins as either. Values must be added in increasing order of index, but states
// may be merged in any order.
template <class T, bool Greatest>
struct Extreme {
  static constexpr u64 kNone = ~u64{0};

  T best = 0;
  u64 position = kNone;

  BELAY_SHARED static bool beats(T a, T b) { return !(Greatest ? a <= b : a >= b) && !is_nan(b); }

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

// The columns are the constant without its BELAY_REDUCE_, the reducer, and whether T may be i64 or u64 as well as f32
// or f64.
#define BELAY_REDUCERS(X)                    \
  X(SUM, Sum, true)                          \
  X(MEAN, Mean, false)                       \
  X(MIN, Min, true)                          \
  X(MAX, Max, true)                          \
  X(ARGMIN, ArgMin, true)                    \
  X(ARGMAX, ArgMax, true)                    \
  X(COUNT_NON_FINITE, CountNonFinite, false) \
  X(NORM, Norm, false)                       \
  X(VARIANCE, Variance, false)               \
  X(COUNT_NON_ZERO, CountNonZero, false)

}  // namespace belay::kernels
