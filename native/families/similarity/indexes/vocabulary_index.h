// An index for the symmetric form of Monge and Elkan, "The field matching problem: algorithms and applications" (1996),
// over an edit similarity. It looks tokens up in a partition index of the right vocabulary, and then strings by token.
//
// Let t be the cutoff, and call two tokens close if they score at least c, where c <= t. A pair that reaches t does so
// in one direction at least, say from string A. Each token of A with no close one in the other string loses more than 1
// - c, so such tokens make up less than the fraction (1 - t) / (1 - c) of A. Call A's rarest tokens, up to that
// fraction, its prefix: then some token of one string's prefix is close to some token of the other string. With c = t
// every token is in the prefix; with c = 2 t - 1 half are, which leaves out common tokens, such as "de" and "san", that
// would make most of the candidates. A Neighbourhood then bounds that fraction on both sides, before any pair of tokens
// is scored.
#pragma once

#include "families/similarity/indexes/index.h"
#include "families/similarity/tokens.h"
#include "kernels/similarity/edit_column.h"

namespace belay::similarity {

// Over the `indexed` right strings. The tokens are those of the whole set.
std::unique_ptr<Index> new_vocabulary_index(ThreadPool& threads, const Tokens& right, std::span<const uint32_t> indexed,
                                            kernels::Edits edits, float cutoff);

}  // namespace belay::similarity
