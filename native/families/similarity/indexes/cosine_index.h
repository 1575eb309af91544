// An index for the cosine of n-gram vectors: the prefix filter by norms of Anastasiu and Karypis, "L2AP: fast cosine
// similarity search with prefix L-2 norm bounds" (2014).
//
// Put all n-grams in one order, the rarest first. For two unit vectors, define each one's tail as its components from
// their first shared n-gram on. Their cosine is at most the product of the tails' norms. Rare n-grams weigh the most,
// so only a string's first few leave a tail that can reach the cutoff.
#pragma once

#include "families/similarity/indexes/index.h"
#include "families/similarity/token_sides.h"

namespace belay::similarity {

// Over the `indexed` right strings. It serves any left strings that leave the right strings' weights unchanged.
std::unique_ptr<Index> new_cosine_index(ThreadPool& threads, const TokenSides& sides, std::span<const uint32_t> indexed,
                                        float cutoff);

}  // namespace belay::similarity
