// PTX's integer operations on sums.
//
// A register equals its sum only modulo 2^bits, so addition and multiplication by a constant can ignore overflow. An
// operation that reads a register as a number (comparing, widening, dividing) must first show that the sum lies in the
// number's range. If that cannot be shown, or the operation is not linear, the result is a new unknown.
#pragma once

#include <cstdint>
#include <optional>

#include "user_kernels/checks/proofs/facts.h"
#include "user_kernels/checks/proofs/outline.h"

namespace belay::proofs {

class Arithmetic {
 public:
  // It adds what it learns to `path`. While guessing, it takes every number to be in range.
  Arithmetic(Facts& facts, Path& path, bool is_guessing) : facts_(facts), path_(path), is_guessing_(is_guessing) {}

  Sum any(Format format);
  Sum within(Range range);

  // For the operations from kAdd to kXor.
  Sum apply(Operation operation, Format format, const Sum& left, const Sum& right);

  // The number that a register holds in that format.
  std::optional<Sum> exact(const Sum& sum, Format format);

  // These return false if the path then cannot be taken.
  bool assume_less(const Sum& left, const Sum& right, Format format, bool holds);
  bool assume_equal(const Sum& left, const Sum& right, uint32_t bits, bool holds);

 private:
  bool assume_non_negative(const Sum& sum);
  Sum extended(const Sum& sum, Format format);
  Sum product(const Sum& left, const Sum& right, uint32_t bits);
  Sum quotient(const Sum& dividend, int64_t divisor);
  Sum shifted(Operation operation, const Sum& sum, const Sum& amount, Format format);
  Sum divided(Operation operation, const Sum& left, const Sum& right, Format format);
  Sum masked(const Sum& sum, int64_t mask, uint32_t bits);
  Sum bits_and(const Sum& left, const Sum& right, uint32_t bits);
  Sum bits_or(Operation operation, const Sum& left, const Sum& right, uint32_t bits);
  Sum signs_or(const Sum& left, const Sum& right);
  std::optional<Wide> greatest_if_non_negative(const Sum& sum);

  Facts& facts_;
  Path& path_;
  bool is_guessing_;
};

}  // namespace belay::proofs
