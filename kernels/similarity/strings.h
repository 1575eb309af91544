// Strings in device memory, and how any alphabet is mapped to a small table of match masks.
#pragma once

#include "kernels/common/common.h"

namespace belay::kernels {

// Texts are walked four symbols at a time.
inline constexpr u32 kQuadSymbols = 4;

struct StringExtent {
  u32 first_quad;  // every string starts on a quad, and is padded to the end of one
  u32 length;
};

// Numbers the patterns' code points from 1, with 0 for any other, and writes such a number in `digits` digits.
//
// The mask table has a row for each value of each digit, with a pattern's bit set wherever its symbol has that digit.
// Two symbols are equal when all their digits are, so a symbol's matches are the AND of its digits' rows. Any alphabet
// thus fits kMaxMaskRows rows exactly: 95 symbols take one lookup, 2,303 two, 32,767 three, and all of Unicode five.
struct Alphabet {
  static constexpr u32 kMaxMaskRows = 96;
  static constexpr u32 kListedCodePoints = 256;

  const u32* code_points;  // ascending
  const u32* numbers;      // of the first kListedCodePoints, which saves most searches
  u32 size;
  u32 digits;
  u32 radix;

  [[nodiscard]] BELAY_SHARED u32 mask_rows() const { return digits * radix; }

  [[nodiscard]] BELAY_SHARED u32 number_of(u32 code_point) const {
    if (code_point < kListedCodePoints) {
      return numbers[code_point];
    }
    u32 low = 0;
    for (u32 high = size; low < high;) {
      const u32 middle = (low + high) / 2;
      if (code_points[middle] < code_point) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < size && code_points[low] == code_point ? low + 1 : 0;
  }

  // Calls visit(digit, row) for each digit of the code point.
  template <class Visitor>
  BELAY_SHARED void for_each_row(u32 code_point, Visitor visit) const {
    u32 rest = number_of(code_point);
    for (u32 digit = 0; digit + 1 < digits; ++digit, rest /= radix) {
      visit(digit, digit * radix + rest % radix);
    }
    visit(digits - 1, (digits - 1) * radix + rest);
  }
};

// Texts rewritten as rows of the patterns' mask table: for each quad, four bytes for each digit.
struct EncodedTexts {
  const u32* code_points;  // from the first text's first
  u64 symbols;             // padding included
  Alphabet alphabet;
  u8* rows;

  BELAY_SHARED void encode(u64 symbol) const {
    u8* const first = rows + symbol / kQuadSymbols * kQuadSymbols * alphabet.digits + symbol % kQuadSymbols;
    alphabet.for_each_row(code_points[symbol],
                          [&](u32 digit, u32 row) { first[u64{digit} * kQuadSymbols] = static_cast<u8>(row); });
  }
};

}  // namespace belay::kernels
