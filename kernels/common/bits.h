// Operations on words of bits. A Word is an unsigned integer, or on the host a vector of them with the same operators.
#pragma once

#include "kernels/common/common.h"

namespace belay::kernels {

#ifdef __CUDACC__

BELAY_SHARED u32 count_bits(u32 word) { return __popc(word); }
BELAY_SHARED u32 count_bits(u64 word) { return __popcll(word); }
BELAY_SHARED u32 count_bits(u128 word) { return count_bits(u64(word)) + count_bits(u64(word >> 64)); }
BELAY_SHARED u32 lowest_bit_index(u32 word) { return __ffs(word) - 1; }

// Any bitwise function of three words, as one lop3 instruction for each 32 bits. Otherwise the compiler regroups the
// terms of neighbouring expressions, and emits more instructions.
template <class Logic, class Word>
BELAY_SHARED Word fused(Word a, Word b, Word c) {
  constexpr u32 kTruthTable = Logic::of(0xF0U, 0xCCU, 0xAAU) & 0xFF;
  Word result = 0;
#pragma unroll
  for (u32 bit = 0; bit < 8 * sizeof(Word); bit += 32) {
    u32 piece;
    asm("lop3.b32 %0, %1, %2, %3, %4;"
        : "=r"(piece)
        : "r"(u32(a >> bit)), "r"(u32(b >> bit)), "r"(u32(c >> bit)), "n"(kTruthTable));
    result |= Word{piece} << bit;
  }
  return result;
}

// Not const, so that the compiler must really multiply. That keeps the shift off the logic unit, which is the
// bottleneck.
__constant__ u32 opaque_two = 2;

// (word << 1) | bit, where `bit` is 0 or 1.
template <class Word>
BELAY_SHARED Word shifted_in(Word word, Word bit) {
  Word result = 0;
#pragma unroll
  for (u32 at = 0; at < 8 * sizeof(Word); at += 32) {
    const u32 from_below = at == 0 ? u32(bit) : __umulhi(u32(word >> (at - 32)), opaque_two);
    result |= Word{u32(word >> at) * opaque_two + from_below} << at;
  }
  return result;
}

#else

BELAY_SHARED u32 count_bits(u32 word) { return static_cast<u32>(__builtin_popcount(word)); }
BELAY_SHARED u32 count_bits(u64 word) { return static_cast<u32>(__builtin_popcountll(word)); }
BELAY_SHARED u32 lowest_bit_index(u32 word) { return static_cast<u32>(__builtin_ctz(word)); }

template <class Logic, class Word>
BELAY_SHARED Word fused(Word a, Word b, Word c) {
  return Logic::of(a, b, c);
}

template <class Word>
BELAY_SHARED Word shifted_in(Word word, Word bit) {
  return (word + word) | bit;
}

#endif

template <class To, class From>
BELAY_SHARED To same_bits(From value) {
#ifdef __CUDACC__
  static_assert(sizeof(To) == sizeof(From));
  To bits;
  memcpy(&bits, &value, sizeof bits);  // NVRTC has __builtin_bit_cast only from 12.3
  return bits;
#else
  return __builtin_bit_cast(To, value);
#endif
}

template <class Word>
BELAY_SHARED Word lowest_bit(Word word) {
  return word & (Word{0} - word);
}

// All ones, or 0 for 0.
template <class Word>
BELAY_SHARED Word ones_if_any(Word word) {
  return word == 0 ? Word{0} : ~Word{0};
}

// The bits from `first` up, where that may be negative or past the word.
template <class Word>
BELAY_SHARED Word bits_from(i64 first) {
  constexpr i64 kBits = 8 * sizeof(Word);
  return first >= kBits ? Word{0} : static_cast<Word>(~Word{0} << greater(first, i64{0}));
}

}  // namespace belay::kernels
