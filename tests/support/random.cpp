#include "support/random.h"

#include <cmath>

#include "support/host_array.h"

namespace belay::test {
namespace {

template <class Draw>
Matrix drawn(size_t rows, size_t columns, Draw draw) {
  Matrix result(rows, columns);
  for (size_t i = 0; i < rows; ++i) {
    for (size_t j = 0; j < columns; ++j) {
      result(i, j) = draw();
    }
  }
  return result;
}

// From 0 up to, but not including, 1.
double fraction(uint64_t bits) { return static_cast<double>(bits >> 11) * 0x1p-53; }

}  // namespace

// SplitMix64 (Steele, Lea and Flood, 2014).
uint64_t Random::bits() {
  uint64_t z = state_ += 0x9E3779B97F4A7C15;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
  return z ^ (z >> 31);
}

size_t Random::between(size_t low, size_t high) { return low + bits() % (high - low + 1); }

Matrix Random::uniform(size_t rows, size_t columns, double bound) {
  return drawn(rows, columns, [&] { return double{static_cast<float>((2 * fraction(bits()) - 1) * bound)}; });
}

Matrix Random::small_integers(size_t rows, size_t columns, size_t bound) {
  return drawn(rows, columns, [&] { return static_cast<double>(between(0, 2 * bound)) - static_cast<double>(bound); });
}

Matrix Random::values(belay_type type, size_t rows, size_t columns) {
  if (type == BELAY_F32) {
    return uniform(rows, columns, 1000);
  }
  if (type == BELAY_F16 || type == BELAY_BF16) {
    return {rows, columns, HostArray(type, uniform(rows, columns, 1000).values()).values()};
  }
  if (type == BELAY_F64) {
    return drawn(rows, columns, [&] { return 2000 * fraction(bits()) - 1000; });
  }
  const int type_width = static_cast<int>(8 * size_of(type));
  const bool is_signed = type == BELAY_I8 || type == BELAY_I16 || type == BELAY_I32 || type == BELAY_I64;
  return drawn(rows, columns, [&] {
    // A double has 53 significant bits, so a 64-bit type gets them at its top or at its bottom, at random.
    const int width = type_width == 64 && bits() % 2 == 0 ? 53 : type_width;
    return std::floor(std::ldexp(fraction(bits()) - (is_signed ? 0.5 : 0), width));
  });
}

}  // namespace belay::test
