#pragma once

#include <memory>

#include "families/similarity/match_list.h"
#include "families/similarity/search_queue.h"
#include "families/similarity/string_set.h"

namespace belay::similarity {

// The search's strings, normalised as the set was, are the left side.
MatchList search(const std::shared_ptr<const StringSet>& set, const Search& search);

}  // namespace belay::similarity
