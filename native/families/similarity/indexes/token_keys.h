// What the indexes over tokens have in common.
#pragma once

#include <algorithm>
#include <vector>

#include "families/similarity/indexes/postings.h"
#include "families/similarity/tokens.h"

namespace belay::similarity {

// Strings with no tokens match each other, and nothing else.
inline Key key_of_no_tokens(const kernels::Profile& string) { return Key().with(UINT64_MAX).with(string.group); }

// Orders a vocabulary from its rarest token on.
struct RankedToken {
  uint32_t frequency;
  uint32_t token;
  uint32_t count;  // in one string

  auto operator<=>(const RankedToken&) const = default;
};

// Replaces `ranked` with a string's distinct tokens, in that order.
inline void rank_by_rarity(const Tokens& tokens, const kernels::Profile& string, std::vector<RankedToken>& ranked) {
  ranked.clear();
  ranked.reserve(string.length);
  for (const kernels::TokenEntry entry : tokens.list_of(string)) {
    ranked.push_back({tokens.frequency(entry.token), entry.token, entry.count});
  }
  std::ranges::sort(ranked);
}

}  // namespace belay::similarity
