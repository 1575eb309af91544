// Bit-parallel edit distances.
//
// A word holds one column of the dynamic-programming table, as differences between adjacent cells, a bit per symbol of
// the *pattern*; each symbol of the *text* advances it by one column. A pattern sits in the top bits of its words. The
// unused bits below it start at zero and match nothing, so they stay zero and hand row 0's "+1" upward: the result
// needs no mask, and the last row is always the top bit.
#pragma once

#include "kernels/common/bits.h"
#include "kernels/common/common.h"

namespace belay::kernels {

enum class Edits : u8 {
  // Myers, "A fast bit-vector algorithm for approximate string matching based on dynamic programming" (1999).
  kLevenshtein,
  // Hyyrö, "A bit-vector algorithm for computing Levenshtein and Damerau edit distances" (2003).
  kOsa,
  // By the longest common subsequence: Hyyrö, "Bit-parallel LCS-length computation revisited" (2004).
  kIndel
};

// The greatest distance that two lengths allow, which a similarity is relative to.
BELAY_SHARED u32 greatest_distance(Edits edits, u32 a_length, u32 b_length) {
  return edits == Edits::kIndel ? a_length + b_length : greater(a_length, b_length);
}

// What passes from a word to the next in a column: whether the cell in its last row is one more or one less than the
// one to its left, and whether a swap may end in the next row. Each is bit 0 going in, and the top bit coming out.
template <class Word>
struct Carry {
  Word plus;
  Word minus;
  Word swap;

  BELAY_SHARED static Carry of_first_row() { return {Word{1}, Word{0}, Word{0}}; }
};

// For fused().
struct Any {
  template <class Word>
  BELAY_SHARED static constexpr Word of(Word a, Word b, Word c) {
    return a | b | c;
  }
};
struct FirstOrNeither {
  template <class Word>
  BELAY_SHARED static constexpr Word of(Word a, Word b, Word c) {
    return a | ~(b | c);
  }
};
struct FirstXorSecondAlone {
  template <class Word>
  BELAY_SHARED static constexpr Word of(Word a, Word b, Word c) {
    return a ^ (b & ~c);
  }
};

template <Edits Kind, class Word>
class EditColumn {
 public:
  EditColumn() = default;

  // `rows` has the pattern's bits set.
  BELAY_SHARED explicit EditColumn(Word rows) : plus_(rows), minus_(Kind == Edits::kIndel ? rows : Word{0}) {}

  // The rows at which a cell is one more, or one less, than the one above. The distance is the text's length, with
  // these added and taken away.
  [[nodiscard]] BELAY_SHARED Word plus() const { return plus_; }
  [[nodiscard]] BELAY_SHARED Word minus() const { return Kind == Edits::kIndel ? minus_ & ~plus_ : minus_; }

  // Over a text symbol that equals the pattern's at the bits of `matches`.
  BELAY_SHARED Carry<Word> advance(Word matches, Carry<Word> carry) {
    if constexpr (Kind == Edits::kIndel) {
      return advance_indel(matches, carry);
    } else if constexpr (Kind == Edits::kOsa) {
      // A row in which a swap ends is as good as a match.
      const Word may_swap = matches & ~same_as_diagonal_;
      Carry<Word> out = advance_levenshtein(matches | (shifted_in(may_swap, carry.swap) & matches_before_), carry);
      matches_before_ = matches;
      out.swap = may_swap;
      return out;
    } else {
      return advance_levenshtein(matches, carry);
    }
  }

 private:
  // A -1 along a row passes down a run of +1s exactly as a carry passes through an addition, so the adder's carries are
  // those deltas, already shifted. That leaves six logic operations, an add and a shift.
  BELAY_SHARED Carry<Word> advance_levenshtein(Word matches, Carry<Word> carry) {
    const Word sum = (matches & plus_) + plus_ + carry.minus;
    const Word minus_before = fused<FirstXorSecondAlone>(sum, plus_, matches);
    const Word same = fused<Any>(matches, minus_, minus_before);
    const Carry<Word> along{fused<FirstOrNeither>(minus_, same, plus_), same & plus_, Word{0}};
    const Word plus_before = shifted_in(along.plus, carry.plus);
    plus_ = fused<FirstOrNeither>(minus_before, same, plus_before);
    minus_ = same & plus_before;
    if constexpr (Kind == Edits::kOsa) {
      same_as_diagonal_ = same;
    }
    return along;
  }

  // No delta is 0, so minus_ just keeps the pattern's bits.
  BELAY_SHARED Carry<Word> advance_indel(Word matches, Carry<Word> carry) {
    const Word taken = matches & plus_;
    const Word sum = taken + plus_ + carry.minus;
    const Word carries = taken | (plus_ & ~sum);
    plus_ = sum | (plus_ & ~matches);
    return {~carries, carries, Word{0}};
  }

  Word plus_;
  Word minus_;
  Word same_as_diagonal_{0};  // these two are of the column before, for swaps
  Word matches_before_{0};
};

}  // namespace belay::kernels
