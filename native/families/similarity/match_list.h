// Matches on the host.
#pragma once

#include <span>
#include <vector>

#include "belay/match.h"
#include "belay/search_index.h"
#include "core/thread_pool.h"
#include "families/similarity/strings.h"

namespace belay::similarity {

using MatchList = std::vector<belay_match>;
using HitList = std::vector<belay_hit>;

// The bits of a kernels::Excluded, on the host; empty for none.
using ExcludedBits = std::span<const uint32_t>;

// The next two give matches by left index, then best score, then right index.

// Of matches whose left strings are among `rows`, each string's first `best`; or all, for 0.
MatchList best_in_order(ThreadPool& threads, std::span<const belay_match> matches, Rows rows, uint64_t best);

// For a set against itself: each pair once, with left < right.
void merge_mirrored(MatchList& matches);

// Ordered by left index.
MatchList select_one_to_one(std::span<const belay_match> matches);

// Gives each item the number of its connected component. Those count from 0, in the order of their first items.
void cluster_matches(std::span<const belay_match> matches, std::span<uint32_t> clusters);

}  // namespace belay::similarity
