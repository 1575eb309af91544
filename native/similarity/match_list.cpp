#include "similarity/match_list.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <unordered_set>

#include "core/error.h"

namespace belay::similarity {

void sort_matches(std::span<belay_match> matches) {
  std::ranges::sort(matches, {}, [](const belay_match& m) { return std::tuple(m.left, -m.score, m.right); });
}

void keep_best(MatchList& matches, uint64_t best) {
  size_t kept = 0;
  for (const belay_match& match : matches) {  // writes trail the reads
    if (kept < best || matches[kept - best].left != match.left) {
      matches[kept++] = match;
    }
  }
  matches.resize(kept);
}

void merge_mirrored(MatchList& matches) {
  for (belay_match& match : matches) {
    if (match.left > match.right) {
      std::swap(match.left, match.right);
    }
  }
  sort_matches(matches);  // scores are symmetric, so this brings a pair's two copies together
  const auto repeats =
      std::ranges::unique(matches, {}, [](const belay_match& m) { return std::pair(m.left, m.right); });
  matches.erase(repeats.begin(), repeats.end());
}

MatchList select_one_to_one(std::span<const belay_match> matches) {
  const auto unscored = std::ranges::find_if(matches, [](const belay_match& m) { return std::isnan(m.score); });
  if (unscored != matches.end()) {
    fail(BELAY_ERROR_ARGUMENT, "the score of match {} is NaN", unscored - matches.begin());
  }
  MatchList best_first(matches.begin(), matches.end());
  std::ranges::sort(best_first, {}, [](const belay_match& m) { return std::tuple(-m.score, m.left, m.right); });

  MatchList selected;
  std::unordered_set<uint32_t> lefts;
  std::unordered_set<uint32_t> rights;
  for (const belay_match& match : best_first) {
    if (!lefts.contains(match.left) && rights.insert(match.right).second) {
      lefts.insert(match.left);
      selected.push_back(match);
    }
  }
  std::ranges::sort(selected, {}, &belay_match::left);
  return selected;
}

}  // namespace belay::similarity
