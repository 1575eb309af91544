#pragma once

#include <span>
#include <vector>

#include "belay/match.h"
#include "similarity/string_set.h"

namespace belay::similarity {

using MatchList = std::vector<belay_match>;

// Ordered by left index, then best score, then right index.
MatchList find_matches(Stream& stream, const StringSet& left, const StringSet& right, const belay_match_query& query);

// Ordered by left index.
MatchList select_one_to_one(std::span<const belay_match> matches);

}  // namespace belay::similarity
