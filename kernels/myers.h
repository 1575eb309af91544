// One step of the bit-parallel Levenshtein algorithm: Myers, "A fast bit-vector algorithm for approximate string
// matching based on dynamic programming" (1999), in Hyyrö's formulation (2003).
//
// A word holds one column of the table, a bit per symbol of the *pattern*; each symbol of the *text* advances it by
// one column. A pattern sits in the top bits of its words. The unused bits below it start at zero and match nothing, so
// they stay zero and hand row 0's "+1" upward: the result needs no mask, and the last row is always the top bit.
#pragma once

#include "kernels/common.h"

namespace belay::kernels {

// The rows at which a cell is one more, or one less, than its neighbour.
template <class Word>
struct Deltas {
  Word plus;
  Word minus;
};

// Advances `column`, the deltas down the column, over a text symbol that equals the pattern's at the bits of `matches`.
// `carry` is 0 or 1 in each member: the delta along the row before this word's first, which is +1 for a first word.
// Returns the deltas along each row, whose top bits are the next word's carry.
//
// A -1 along a row passes down a run of +1s exactly as a carry passes through an addition, so the adder's carries are
// those deltas, already shifted. That leaves six three-input logic operations, an add and a shift per word.
template <class Word>
BELAY_SHARED Deltas<Word> advance_column(Deltas<Word>& column, Word matches, Deltas<Word> carry) {
  const Word sum = (matches & column.plus) + column.plus + carry.minus;
  const Word minus_before = sum ^ (column.plus & ~matches);
  const Word same_as_diagonal = matches | column.minus | minus_before;
  const Deltas<Word> along{column.minus | ~(same_as_diagonal | column.plus), same_as_diagonal & column.plus};
  const Word plus_before = along.plus + along.plus + carry.plus;
  column = {minus_before | ~(same_as_diagonal | plus_before), same_as_diagonal & plus_before};
  return along;
}

// The first column's +1s in one word: the bits from `padding` up, where that may be negative or past the word.
template <class Word>
BELAY_SHARED Word bits_from(long padding) {
  constexpr long kBits = 8 * sizeof(Word);
  return padding >= kBits ? Word{0} : static_cast<Word>(~Word{0} << greater(padding, 0L));
}

}  // namespace belay::kernels
