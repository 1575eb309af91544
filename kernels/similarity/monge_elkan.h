// Monge-Elkan similarity, from a table that scores each distinct pair of tokens once, in fixed point.
#pragma once

#include "kernels/common/atomics.h"
#include "kernels/common/common.h"
#include "kernels/common/tasks.h"
#include "kernels/similarity/pair_scorers.h"

namespace belay::kernels {

// The mean of a string's tokens' best scores.
struct TokenMean {
  u64 sum;
  u32 count;

  template <class Best>
  BELAY_SHARED static TokenMean of(TokenList list, Best best_of_token) {
    TokenMean mean{};
    for (u32 index = 0; index < list.size; ++index) {
      const TokenEntry entry = list.entries[index];
      mean.sum += u64{best_of_token(entry.token)} * entry.count;
      mean.count += entry.count;
    }
    return mean;
  }

  [[nodiscard]] BELAY_SHARED float estimate() const {
    return static_cast<float>(sum) / (kFixedPointOne * static_cast<float>(count));
  }

  [[nodiscard]] BELAY_SHARED float averaged_with(TokenMean other) const {
    const double weighted = static_cast<double>(sum) * other.count + static_cast<double>(other.sum) * count;
    return static_cast<float>(weighted / (2.0 * count * other.count * double{kFixedPointOne}));
  }
};

template <class Score>
BELAY_SHARED u32 best_among(TokenList list, Score score_of_token) {
  u32 best = 0;
  for (u32 index = 0; index < list.size; ++index) {
    best = greater(best, score_of_token(list.entries[index].token));
  }
  return best;
}

struct TokenTable {
  const u32* cells;
  const i64* row_starts;  // see SparseSink

  BELAY_SHARED u32 operator()(u32 left, u32 right) const { return cells[row_starts[left] + right]; }
};

struct MongeElkan {
  static constexpr const char* kName = "MongeElkan";
  static constexpr bool kLeftIsOuter = true;
  TokenLists lefts;
  TokenLists rights;
  TokenTable table;

  template <class Row>
  BELAY_SHARED void operator()(const Profile& left, const Profile& right, const Row& row, u64 /*worker*/) const {
    if (left.length == 0 || right.length == 0) {
      row.take_score(right.index, left.length == right.length ? 1.0F : 0.0F);
      return;
    }
    const TokenMean forward = TokenMean::of(
        lefts[left], [&](u32 own) { return best_among(rights[right], [&](u32 other) { return table(own, other); }); });
    if (row.may_want((1 + forward.estimate()) / 2)) {
      const TokenMean backward = TokenMean::of(rights[right], [&](u32 own) {
        return best_among(lefts[left], [&](u32 other) { return table(other, own); });
      });
      row.take_score(right.index, forward.averaged_with(backward));
    }
  }
};

// A left string with very many tokens is taken by itself, a chunk of its tokens at a time. Each chunk's table is folded
// into two arrays, from which the last step makes the scores. So neither memory nor a thread's work grows with the
// product of two strings' token counts.
struct FoldedTable {
  u32* best_of_right_tokens;
  u64* sums_against_right_strings;  // by index
};

// The first item folds the columns. Each other folds a row, over the right strings that the left one is paired with.
struct FoldTokenTable {
  static constexpr const char* kName = "FoldTokenTable";
  static constexpr const char* kFile = "similarity/monge_elkan.h";
  TokenTable table;
  TokenList chunk;
  Range right_tokens;  // those that the table has
  u64 key;
  Selection selection;
  StringList right_strings;
  TokenLists rights;
  FoldedTable folded;

  BELAY_SHARED void operator()(u64 item, Share share) const {
    if (item == 0) {
      share.each(right_tokens.end - right_tokens.first, [&](u64 index) {
        const auto own = static_cast<u32>(right_tokens.first + index);
        u32& best = folded.best_of_right_tokens[own];
        best = greater(best, best_among(chunk, [&](u32 other) { return table(other, own); }));
      });
      return;
    }
    const TokenEntry own = chunk.entries[item - 1];
    share.each(right_strings.count, [&](u64 position) {
      const Profile& right = right_strings[static_cast<u32>(position)];
      if (selection.key_of(right) == key) {
        const u32 best = best_among(rights[right], [&](u32 other) { return table(own.token, other); });
        atomic_add(folded.sums_against_right_strings + right.index, u64{best} * own.count);
      }
    });
  }
};

struct FoldedMongeElkan {
  static constexpr const char* kName = "FoldedMongeElkan";
  static constexpr bool kLeftIsOuter = true;
  TokenLists rights;
  FoldedTable folded;
  u32 left_tokens;  // repeats included

  template <class Row>
  BELAY_SHARED void operator()(const Profile& /*left*/, const Profile& right, const Row& row, u64 /*worker*/) const {
    const TokenMean forward{folded.sums_against_right_strings[right.index], left_tokens};
    const TokenMean backward = TokenMean::of(rights[right], [&](u32 own) { return folded.best_of_right_tokens[own]; });
    row.take_score(right.index, right.length == 0 ? 0.0F : forward.averaged_with(backward));
  }
};

}  // namespace belay::kernels
