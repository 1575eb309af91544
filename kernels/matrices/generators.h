// Matrices whose elements are a function of their position. Each generator is such a function, of (row, column, index),
// where the index counts row by row.
#pragma once

#include "kernels/common/numbers.h"
#include "kernels/common/random.h"

namespace belay::kernels {

inline constexpr u32 kGenerateThreads = 256;

// For any type: T is the unsigned one of its width.
template <class T>
struct Constant {
  using Element = T;
  static constexpr const char* kName = "Constant";
  T on_diagonal;
  T elsewhere;

  BELAY_SHARED T operator()(u64 row, u64 column, u64 /*index*/) const {
    return row == column ? on_diagonal : elsewhere;
  }
};

template <class T>
struct Uniform {
  using Element = T;
  static constexpr const char* kName = "Uniform";
  Seed seed;
  UniformRange<Computed<T>> range;

  BELAY_SHARED T operator()(u64 /*row*/, u64 /*column*/, u64 index) const {
    return static_cast<T>(range.draw(random_bits(seed, index).first));
  }
};

template <class T>
struct Normal {
  using Element = T;
  static constexpr const char* kName = "Normal";
  Seed seed;
  Computed<T> mean;
  Computed<T> deviation;

  BELAY_SHARED T operator()(u64 /*row*/, u64 /*column*/, u64 index) const {
    return static_cast<T>(mean + deviation * standard_normal<Computed<T>>(random_bits(seed, index)));
  }
};

// In [low, low + width), with a bias below 2^-64. T is as for Constant.
template <class T>
struct UniformIntegers {
  using Element = T;
  static constexpr const char* kName = "UniformIntegers";
  Seed seed;
  u64 low;
  u64 width;

  BELAY_SHARED T operator()(u64 /*row*/, u64 /*column*/, u64 index) const {
    return static_cast<T>(low + below(width, random_bits(seed, index)));
  }
};

// For a floating-point type, or the unsigned type of an integer's width.
template <class T>
struct Progression {
  using Element = T;
  static constexpr const char* kName = "Progression";
  Total<T> start;
  Total<T> step;

  BELAY_SHARED T operator()(u64 /*row*/, u64 /*column*/, u64 index) const {
    return static_cast<T>(start + static_cast<Total<T>>(index) * step);
  }
};

// Rows of another matrix, or zeros for indices out of range. T is as for Constant.
template <class T>
struct GatheredRows {
  using Element = T;
  static constexpr const char* kName = "GatheredRows";
  Strided<const T> source;
  u64 source_rows;
  const u64* indices;

  BELAY_SHARED T operator()(u64 row, u64 column, u64 /*index*/) const {
    return indices[row] < source_rows ? source(indices[row], column) : 0;
  }
};

template <class Generator>
struct GenerateArguments {
  Strided<typename Generator::Element> target;
  u64 rows;
  u64 columns;
  Generator generator;
};

}  // namespace belay::kernels
