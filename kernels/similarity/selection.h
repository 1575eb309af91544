// Which pairs of strings a pass scores, and how the rest are ruled out without being read.
//
// For every metric that can be pruned, two strings can match only if they share a minimum number of the longer one's
// symbols. That Quota gives both a length filter and a signature filter, and neither ever rejects a match.
#pragma once

#include "kernels/common/bits.h"
#include "kernels/common/common.h"

namespace belay::kernels {

// What is known of a string without reading it. Its symbols are code points, or distinct tokens.
struct alignas(16) Profile {
  u64 signature;  // has a bit for some of the symbols, chosen so that equal symbols compete for the same bits
  u32 length;
  u32 symbols_without_bit;
  u64 group;
  u32 index;
  u32 first;  // where its symbols are: the quad of code points, or the entry in the token lists

  // An upper bound on the number of symbols that the two strings have in common.
  [[nodiscard]] BELAY_SHARED u32 most_shared(const Profile& other) const {
    return count_bits(signature & other.signature) + lesser(symbols_without_bit, other.symbols_without_bit);
  }

  // Whether it has no token. White space never has a bit, and the first other symbol always does.
  [[nodiscard]] BELAY_SHARED bool is_blank() const { return signature == 0; }
};

// Some strings in some order.
struct StringList {
  const Profile* profiles;
  const u32* order;  // null for the profiles' own
  u32 count;

  BELAY_SHARED const Profile& operator[](u32 position) const {
    return profiles[order == nullptr ? position : order[position]];
  }
};

struct Range {
  u32 first;
  u32 end;

  [[nodiscard]] BELAY_SHARED bool empty() const { return first >= end; }

  [[nodiscard]] BELAY_SHARED u32 size() const { return end - first; }

  // One of `parts` even parts, none shorter than `least` but the last; so some may be empty.
  [[nodiscard]] BELAY_SHARED Range part(u32 index, u32 parts, u32 least) const {
    const u64 each = greater(least, (size() + parts - 1) / parts);
    const auto at = [&](u64 boundary) { return static_cast<u32>(lesser<u64>(first + boundary * each, end)); };
    return {at(index), at(u64{index} + 1)};
  }
};

// How many of the longer string's n symbols two strings must share: max(ceil(n * parts / kWhole), n - most_edits).
struct Quota {
  static constexpr u32 kWhole = 128;  // which any length can be multiplied by within 32 bits
  static constexpr u32 kAnyEdits = 1U << 30;

  u32 parts = 0;
  u32 most_edits = kAnyEdits;

  [[nodiscard]] BELAY_SHARED bool is_always_met() const { return parts == 0 && most_edits == kAnyEdits; }

  [[nodiscard]] BELAY_SHARED bool is_met(u32 shared, u32 a_length, u32 b_length) const {
    return shared >= shortest_for(greater(a_length, b_length));
  }

  [[nodiscard]] BELAY_SHARED bool may_be_met(const Profile& a, const Profile& b) const {
    return is_met(a.most_shared(b), a.length, b.length);
  }

  // The shortest and the longest string that can meet the quota with a string of this length.
  [[nodiscard]] BELAY_SHARED u32 shortest_for(u32 length) const {
    return greater((parts * length + kWhole - 1) / kWhole + most_edits, length) - most_edits;
  }
  [[nodiscard]] BELAY_SHARED u32 longest_for(u32 length) const {
    return lesser(parts == 0 ? ~0U : kWhole * length / parts, length + most_edits);
  }
};

// How a metric's score bounds that fraction.
enum class Overlap : u8 { kUnknown, kLevenshtein, kOsa, kJaccard, kIndel, kJaro, kJaroWinkler };

BELAY_SHARED Quota least_shared(Overlap overlap, float least_score, u32 most_edits) {
  float score = least_score - 1e-4F;  // far more than any rounding, here or in a score
  if (overlap == Overlap::kJaroWinkler) {
    score = lesser(score, greater(0.7F - 1e-4F, (score - 0.4F) / 0.6F));  // the Jaro score that it must come from
  }
  const float fraction = overlap == Overlap::kUnknown ? 0
                         : overlap < Overlap::kIndel  ? score
                         : overlap == Overlap::kIndel ? score / (2 - score)
                                                      : 3 * score - 2;
  return {static_cast<u32>(greater(fraction, 0.0F) * Quota::kWhole), most_edits};
}

// A bit for each pair of neighbouring symbols, by its hash.
struct alignas(16) Bigrams {
  u64 low;
  u64 high;

  BELAY_SHARED void add(u32 first, u32 second) {
    const u32 bit = (first * 0x9E3779B1U + second) * 0x85EBCA6BU >> 25;
    const u64 in_high = u64{bit / 64} << bit % 64;  // with no branch, which could not be predicted
    high |= in_high;
    low |= in_high ^ u64{1} << bit % 64;
  }
  [[nodiscard]] BELAY_SHARED u32 missing_from(const Bigrams& other) const {
    return count_bits(low & ~other.low) + count_bits(high & ~other.high);
  }
};

// A second filter, for edit distances only. Unlike signatures it depends on the symbols' order: each edit breaks only a
// few of a string's bigrams. It costs more, so it is for the pairs that pass the first.
BELAY_SHARED u32 most_broken_bigrams(Overlap overlap, Quota least, u32 longest) {
  const u32 edits = longest - least.shortest_for(longest);
  return overlap == Overlap::kLevenshtein                         ? 2 * edits
         : overlap == Overlap::kOsa || overlap == Overlap::kIndel ? 3 * edits
                                                                  : longest;
}

// Only strings with equal keys are compared.
enum class Pairing : u8 { kAll, kByGroup, kByIndex };

// For a set against itself.
enum class Mirror : u8 { kKept, kWithoutSelf, kLeftFirst };

struct Selection {
  Pairing pairing = Pairing::kAll;
  Mirror mirror = Mirror::kKept;
  Overlap overlap = Overlap::kUnknown;
  bool ignores_blanks = false;
  Quota least{};  // at the threshold

  [[nodiscard]] BELAY_SHARED u64 key_of(const Profile& string) const {
    return pairing == Pairing::kAll ? 0 : pairing == Pairing::kByGroup ? string.group : string.index;
  }

  [[nodiscard]] BELAY_SHARED bool pairs(const Profile& left, const Profile& right) const {
    return key_of(left) == key_of(right) && !(ignores_blanks && (left.is_blank() || right.is_blank())) &&
           keeps_order(left.index, right.index);
  }

  // Whether `mirror` keeps the pair in this order.
  [[nodiscard]] BELAY_SHARED bool keeps_order(u32 left, u32 right) const {
    return mirror == Mirror::kKept || left < right || (mirror == Mirror::kWithoutSelf && left > right);
  }

  [[nodiscard]] BELAY_SHARED bool allows(u32 distance) const { return distance <= least.most_edits; }

  // The part of `others` that a run of strings from `first` to `last` could match. Unless every pair is selected, both
  // must be in order of key; and, if there is a quota, then of length.
  [[nodiscard]] BELAY_SHARED Range candidates(const Profile& first, const Profile& last,
                                              const StringList& others) const {
    if (pairing == Pairing::kAll && least.is_always_met()) {
      return {0, others.count};
    }
    const u32 begin = count_before(others, key_of(first), least.shortest_for(first.length));
    return {begin, greater(begin, count_before(others, key_of(last), least.longest_for(last.length) + 1))};
  }

 private:
  [[nodiscard]] BELAY_SHARED u32 count_before(const StringList& strings, u64 key, u32 length) const {
    u32 low = 0;
    for (u32 high = strings.count; low < high;) {
      const u32 middle = (low + high) / 2;
      const Profile& string = strings[middle];
      if (key_of(string) < key || (key_of(string) == key && string.length < length)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
};

}  // namespace belay::kernels
