// Linear forms over unknown integers: 4 * x + 128 * y + 12.
#pragma once

#include <cstdint>
#include <vector>

namespace belay::proofs {

// Holds any product of two 64-bit numbers.
using Wide = __int128_t;

// Both ends are included.
struct Range {
  Wide low = 0;
  Wide high = 0;

  [[nodiscard]] bool contains(const Range& other) const { return low <= other.low && other.high <= high; }
};

// Rounds down. The divisor is positive.
inline Wide floor_divide(Wide value, Wide divisor) { return (value < 0 ? value - divisor + 1 : value) / divisor; }

// Numbered in the order in which they were made.
using Unknown = uint32_t;

struct Term {
  Unknown unknown;
  int64_t factor;

  bool operator==(const Term&) const = default;
};

// Its arithmetic wraps at 2^64, as a register's does.
struct Sum {
  Sum(int64_t value = 0) : constant(value) {}  // NOLINT(google-explicit-constructor): a number is a sum
  static Sum of(Unknown unknown);

  [[nodiscard]] bool is_constant() const { return terms.empty(); }
  [[nodiscard]] int64_t factor_of(Unknown unknown) const;

  // The smallest numbers that give the same value modulo 2^bits.
  [[nodiscard]] Sum wrapped(uint32_t bits) const;

  // How many low bits are 0, whatever the unknowns are.
  [[nodiscard]] uint32_t trailing_zeros() const;

  // Whether its constant and factors are at most 2^60 in magnitude, so that a few such sums add without wrapping.
  [[nodiscard]] bool is_modest() const;

  bool operator==(const Sum&) const = default;

  int64_t constant;
  std::vector<Term> terms;  // by unknown, with no factor of 0
};

Sum operator+(const Sum& left, const Sum& right);
Sum operator-(const Sum& left, const Sum& right);
Sum operator*(const Sum& sum, int64_t factor);

}  // namespace belay::proofs
