// Monge-Elkan similarity, from a table that scores each distinct pair of tokens once.
#pragma once

#include "kernels/common.h"
#include "kernels/pair_sinks.h"

namespace belay::kernels {

// One string's tokens, as indices into its side's vocabulary.
struct TokenList {
  const u32* tokens;
  u32 count;
};

struct TokenLists {
  const u32* starts;  // one for each string, and the end
  const u32* tokens;
  u32 count;

  BELAY_SHARED TokenList operator[](u32 index) const {
    return {tokens + starts[index], starts[index + 1] - starts[index]};
  }
};

// The sum, over `own`, of each token's best score(own token, other token). It is added in order and in double, so every
// device gets the same bits, and long strings stay within a threshold's tolerance.
template <class Score>
BELAY_SHARED double sum_of_best(TokenList own, TokenList other, Score score) {
  double sum = 0;
  for (u32 i = 0; i < own.count; ++i) {
    float best = 0;
    for (u32 j = 0; j < other.count; ++j) {
      best = greater(best, score(own.tokens[i], other.tokens[j]));
    }
    sum += static_cast<double>(best);
  }
  return sum;
}

// Scores one pair, given the sum of one direction. The other is computed only if the pair could still be wanted.
template <class Sink, class LeftSum>
BELAY_SHARED void score_monge_elkan(const Sink& sink, u32 left, u32 right, u32 left_count, u32 right_count,
                                    double right_sum, LeftSum left_sum) {
  if (left_count == 0 || right_count == 0) {
    sink.take_score(left, right, left_count == right_count ? 1.0F : 0.0F);
  } else if (sink.may_want((1.0F + static_cast<float>(right_sum) / static_cast<float>(right_count)) / 2)) {
    const double weighted = left_sum() * right_count + right_sum * left_count;
    sink.take_score(left, right, static_cast<float>(weighted / (2.0 * left_count * right_count)));
  }
}

inline constexpr u32 kMongeElkanThreads = 256;

template <class Sink>
struct MongeElkanArguments {
  TokenLists left;
  TokenLists right;
  Strided<const float> token_scores;  // left vocabulary x right vocabulary
  Sink sink;
  u32 lefts_per_block;
};

}  // namespace belay::kernels
