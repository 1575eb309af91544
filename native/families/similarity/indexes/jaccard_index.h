// An index for token Jaccard: the prefix filter of Chaudhuri, Ganti and Kaushik, "A primitive operator for similarity
// joins in data cleaning" (2006), with the bounds on length of Xiao, Wang, Lin and Yu, "Efficient similarity joins for
// near duplicate detection" (2008).
//
// Put all tokens in one order, the rarest first. If two strings share s tokens, the first shared token is among the
// first n - s + 1 tokens of each string, where n is that string's number of tokens.
#pragma once

#include "families/similarity/indexes/index.h"
#include "families/similarity/tokens.h"

namespace belay::similarity {

// Over the `indexed` right strings. The tokens are those of the whole set.
std::unique_ptr<Index> new_jaccard_index(ThreadPool& threads, const Tokens& right, std::span<const uint32_t> indexed,
                                         float cutoff);

}  // namespace belay::similarity
