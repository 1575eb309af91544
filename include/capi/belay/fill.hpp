// Filling matrices with constants and random numbers.
#ifndef BELAY_FILL_HPP
#define BELAY_FILL_HPP

#include <cstdint>

#include "belay/fill.h"
#include "belay/matrix.hpp"

namespace belay::inline v1 {

inline void fill(const Stream& stream, MatrixView target, double value) {
  check(belay_matrix_fill(stream.raw(), target.raw(), value));
}

inline void fill_identity(const Stream& stream, MatrixView target) {
  check(belay_matrix_fill_identity(stream.raw(), target.raw()));
}

inline void fill_uniform(const Stream& stream, MatrixView target, double low, double high, uint64_t seed) {
  check(belay_matrix_fill_uniform(stream.raw(), target.raw(), low, high, seed));
}

inline void fill_normal(const Stream& stream, MatrixView target, double mean, double deviation, uint64_t seed) {
  check(belay_matrix_fill_normal(stream.raw(), target.raw(), mean, deviation, seed));
}

inline void set(const Stream& stream, MatrixView target, uint64_t row, uint64_t column, double value) {
  check(belay_matrix_set(stream.raw(), target.raw(), row, column, value));
}

inline Matrix constant(const Stream& stream, ElementType type, uint64_t rows, uint64_t columns, double value) {
  Matrix result = zeros(stream, type, rows, columns);
  fill(stream, result, value);
  return result;
}

inline Matrix identity(const Stream& stream, ElementType type, uint64_t size) {
  Matrix result = zeros(stream, type, size, size);
  fill_identity(stream, result);
  return result;
}

inline Matrix uniform(const Stream& stream, ElementType type, uint64_t rows, uint64_t columns, double low, double high,
                      uint64_t seed) {
  Matrix result = zeros(stream, type, rows, columns);
  fill_uniform(stream, result, low, high, seed);
  return result;
}

inline Matrix normal(const Stream& stream, ElementType type, uint64_t rows, uint64_t columns, double mean,
                     double deviation, uint64_t seed) {
  Matrix result = zeros(stream, type, rows, columns);
  fill_normal(stream, result, mean, deviation, seed);
  return result;
}

}  // namespace belay::inline v1

#endif
