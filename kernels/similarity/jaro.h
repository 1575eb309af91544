// Jaro and Jaro-Winkler similarity.
//
// Each text symbol in turn is matched with the first equal and unmatched pattern symbol within reach. The matched
// symbols of the two strings are then compared in order, and the number of transpositions is half the number that
// differ.
#pragma once

#include "kernels/common/bits.h"
#include "kernels/common/common.h"

namespace belay::kernels {

BELAY_SHARED u32 jaro_reach(u32 a_length, u32 b_length) { return greater(greater(a_length, b_length) / 2, 1U) - 1; }

struct JaroCounts {
  u32 matched;
  u32 differing;
};

struct Symbols {
  const u32* at;
  u32 length;
};

// Computed in double, as other libraries do for the comparison with 0.7, and then rounded once.
BELAY_SHARED float jaro_similarity(JaroCounts counts, Symbols a, Symbols b, bool favours_prefix) {
  if (counts.matched == 0) {
    return a.length == 0 && b.length == 0 ? 1.0F : 0.0F;
  }
  const double matched = counts.matched;
  const u32 in_order = counts.matched - counts.differing / 2;
  double score = (matched / a.length + matched / b.length + in_order / matched) / 3;
  if (favours_prefix && score > 0.7) {
    u32 prefix = 0;
    while (prefix < lesser(lesser(a.length, b.length), 4U) && a.at[prefix] == b.at[prefix]) {
      ++prefix;
    }
    score += prefix * 0.1 * (1 - score);
  }
  return static_cast<float>(score);
}

// The bits within reach of a text's first symbol, for a pattern in the top bits of one word.
template <class Word>
struct JaroWindow {
  Word bits;
  Word growth;  // for how many more symbols its lower edge stays below the word

  BELAY_SHARED static JaroWindow of(u32 pattern_length, u32 text_length) {
    const i64 first = i64{8 * sizeof(Word)} - pattern_length;
    const i64 reach = jaro_reach(pattern_length, text_length);
    return {bits_from<Word>(first - reach) & ~bits_from<Word>(first + reach + 1),
            static_cast<Word>(greater(reach - first, i64{0}))};
  }
};

// The bit-parallel form, for a pattern of one word and a text of any length. The text is walked twice: to find the
// pattern's matched symbols, and then to compare them with its own, which are found again rather than stored.
template <class Word>
class JaroWalk {
 public:
  JaroWalk() = default;
  BELAY_SHARED explicit JaroWalk(JaroWindow<Word> window, Word matched_in_first_walk = Word{0})
      : window_(window), uncompared_(matched_in_first_walk) {}

  [[nodiscard]] BELAY_SHARED Word matched() const { return matched_; }
  [[nodiscard]] BELAY_SHARED Word differing() const { return differing_; }

  // `matches` has a bit wherever the pattern's symbol equals the text's.
  BELAY_SHARED Word match(Word matches) {
    const Word candidates = matches & window_.bits & ~matched_;
    matched_ = matched_ | lowest_bit(candidates);
    const Word minus_one_if_growing = ones_if_any(window_.growth);
    window_ = {window_.bits + window_.bits - minus_one_if_growing, window_.growth + minus_one_if_growing};
    return candidates;
  }

  BELAY_SHARED void compare(Word matches) {
    const Word counterpart = lowest_bit(uncompared_) & ones_if_any(match(matches));
    uncompared_ = uncompared_ ^ counterpart;
    differing_ = differing_ | (counterpart & ~matches);
  }

 private:
  JaroWindow<Word> window_;
  Word uncompared_;
  Word matched_{0};
  Word differing_{0};
};

// The form for any lengths. Symbols of different values never compete, so matching is a merge of the two strings'
// positions, each sorted by symbol and then position. It is symmetric, and does one search for each symbol of the
// shorter string.
class JaroMerge {
 public:
  struct Side {
    Symbols symbols;
    const u32* sorted_positions;
  };

  BELAY_SHARED static u32 scratch_words(u32 a_length, u32 b_length) { return words(a_length) + words(b_length); }

  // Scratch word i is scratch[i * stride].
  BELAY_SHARED JaroMerge(Side a, Side b, u32* scratch, u64 stride)
      : short_(a.symbols.length < b.symbols.length ? a : b),
        long_(a.symbols.length < b.symbols.length ? b : a),
        short_flags_{scratch, stride},
        long_flags_{scratch + words(short_.symbols.length) * stride, stride} {}

  [[nodiscard]] BELAY_SHARED JaroCounts count() const {
    for (u32 word = 0; word < scratch_words(short_.symbols.length, long_.symbols.length); ++word) {
      short_flags_.word(word) = 0;
    }
    JaroCounts counts{flag_matches(), 0};
    u32 short_word = 0;
    u32 long_word = 0;
    for (u32 index = 0; index < counts.matched; ++index) {
      const u32 symbol = short_.symbols.at[short_flags_.take_next(short_word)];
      counts.differing += symbol == long_.symbols.at[long_flags_.take_next(long_word)] ? 0U : 1U;
    }
    return counts;
  }

 private:
  struct Flags {
    u32* words;
    u64 stride;

    [[nodiscard]] BELAY_SHARED u32& word(u32 index) const { return words[index * stride]; }
    BELAY_SHARED void set(u32 position) const { word(position / 32) |= 1U << position % 32; }

    // Clears the first flag from word `index` on, of which there must be one, and returns its position.
    BELAY_SHARED u32 take_next(u32& index) const {
      while (word(index) == 0) {
        ++index;
      }
      const u32 bits = word(index);
      word(index) = bits & (bits - 1);
      return index * 32 + lowest_bit_index(bits);
    }
  };

  BELAY_SHARED static u32 words(u32 length) { return (length + 31) / 32; }

  [[nodiscard]] BELAY_SHARED u32 flag_matches() const {
    const u32 reach = jaro_reach(short_.symbols.length, long_.symbols.length);
    u32 matched = 0;
    u32 next = 0;
    for (u32 index = 0; index < short_.symbols.length; ++index) {
      const u32 position = short_.sorted_positions[index];
      const u32 symbol = short_.symbols.at[position];
      next = skip_before(next, symbol, position - lesser(position, reach));
      if (is_before(next, symbol, position + reach + 1)) {
        short_flags_.set(position);
        long_flags_.set(long_.sorted_positions[next++]);
        ++matched;
      }
    }
    return matched;
  }

  // Whether the longer string has that entry, and it sorts before the symbol at the position.
  [[nodiscard]] BELAY_SHARED bool is_before(u32 entry, u32 symbol, u32 position) const {
    if (entry >= long_.symbols.length) {
      return false;
    }
    const u32 own = long_.sorted_positions[entry];
    return long_.symbols.at[own] < symbol || (long_.symbols.at[own] == symbol && own < position);
  }

  // An exponential (galloping) search, so that both a short skip and a long one are quick.
  [[nodiscard]] BELAY_SHARED u32 skip_before(u32 entry, u32 symbol, u32 position) const {
    u32 leap = 1;
    for (; is_before(entry + leap - 1, symbol, position); leap *= 2) {
      entry += leap;
    }
    for (leap /= 2; leap > 0; leap /= 2) {
      entry += is_before(entry + leap - 1, symbol, position) ? leap : 0;
    }
    return entry;
  }

  Side short_;
  Side long_;
  Flags short_flags_;
  Flags long_flags_;
};

}  // namespace belay::kernels
