// Matches on the host.
#pragma once

#include <span>
#include <vector>

#include "belay/match.h"

namespace belay::similarity {

using MatchList = std::vector<belay_match>;

// By left index, then best score, then right index. The next two take and give that order.
void sort_matches(std::span<belay_match> matches);

// Keeps each left string's first so many.
void keep_best(MatchList& matches, uint64_t best);

// For a set against itself: each pair once, with left < right.
void merge_mirrored(MatchList& matches);

// Ordered by left index.
MatchList select_one_to_one(std::span<const belay_match> matches);

}  // namespace belay::similarity
