#pragma once

#include <memory>

#include "similarity/match_list.h"
#include "similarity/search_queue.h"
#include "similarity/string_set.h"

namespace belay::similarity {

// The search's strings, normalised as the set was, are the left side.
MatchList search(const std::shared_ptr<const StringSet>& set, const Search& search);

}  // namespace belay::similarity
