#include "families/similarity/indexes/prefix_lookup.h"

#include <algorithm>

namespace belay::similarity {

void PrefixLookup::search(uint32_t left, const Best& best, Candidates& candidates, std::vector<Hit>& hits) {
  constexpr uint64_t kTokenCost = 30;
  constexpr float kFirstCutoff = 0.7F;
  constexpr float kStep = 0.15F;
  const kernels::Profile& own = sides_.left().profiles()[left];
  if (own.length == 0) {
    collect({key_of_no_tokens(own), 0, 0}, candidates, [](const Posting&) { return true; });
    verify(own, candidates.list(), hits);
    return;
  }
  rank_known_by_rarity(sides_, own, known_);

  float cutoff = best.count == UINT64_MAX ? cutoff_ : std::max(cutoff_, kFirstCutoff);
  while (true) {
    effort_.spend(kTokenCost * own.length);
    const size_t verified = candidates.list().size();
    add_candidates(own, known_, least_positive_score(cutoff), candidates);
    verify(own, candidates.list().subspan(verified), hits);
    if (best.is_excluded) {
      std::erase_if(hits, best.is_excluded);
    }
    float needed = cutoff_;  // by a string that is among the best
    if (hits.size() >= best.count) {
      const auto last = hits.begin() + static_cast<ptrdiff_t>(best.count - 1);
      std::ranges::nth_element(hits, last, std::greater(), &Hit::score);
      needed = last->score;
    }
    if (needed >= cutoff) {
      return;
    }
    cutoff = std::max(needed, cutoff - kStep);
  }
}

void PrefixLookup::verify(const kernels::Profile& left, std::span<const uint32_t> candidates,
                          std::vector<Hit>& hits) const {
  constexpr uint64_t kPairCost = 40;
  constexpr uint64_t kMergeStepCost = 3;
  const std::span profiles = sides_.right().profiles();
  for (const uint32_t right : candidates) {
    __builtin_prefetch(sides_.right().list_of(profiles[right]).data());
  }
  for (const uint32_t right : candidates) {
    effort_.spend(kPairCost + kMergeStepCost * (left.length + profiles[right].length));
    const float own = profiles[right].group == left.group ? score(left, profiles[right]) : 0;
    if (own > 0 && own >= cutoff_) {
      hits.push_back({right, own});
    }
  }
}

}  // namespace belay::similarity
