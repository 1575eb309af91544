// Metrics that one thread computes for one pair.
//
// A scorer has `operator()(left, right, row, worker)`, which gives the pair's score to the sink's row unless it is sure
// to be unwanted. Each worker has scratch memory of its own.
#pragma once

#include "kernels/common/common.h"
#include "kernels/similarity/bit_parallel.h"
#include "kernels/similarity/jaro.h"
#include "kernels/similarity/pair_sinks.h"
#include "kernels/similarity/selection.h"

namespace belay::kernels {

// One of a string's distinct tokens. A string's entries are in the order of their vocabulary.
struct alignas(8) TokenEntry {
  u32 token;
  u32 count;
};

struct TokenList {
  const TokenEntry* entries;
  u32 size;
};

struct TokenLists {
  const TokenEntry* entries;

  BELAY_SHARED TokenList operator[](const Profile& string) const { return {entries + string.first, string.length}; }
};

// Finds the tokens that two strings share by merging their lists.
struct TokenMerge {
  TokenLists lefts;
  TokenLists rights;

  // Each left token's place in the right vocabulary: 2 t + 1 if it is token t there, and 2 t if it comes just before.
  const i64* places;

  // Calls visit(left entry, right entry), in the vocabularies' order.
  template <class Visitor>
  BELAY_SHARED void for_each_shared(const Profile& left, const Profile& right, Visitor visit) const {
    for (u32 i = 0, j = 0; i < left.length && j < right.length;) {
      const TokenEntry own = lefts[left].entries[i];
      const TokenEntry other = rights[right].entries[j];
      const i64 order = places[own.token] - (2 * i64{other.token} + 1);
      if (order == 0) {
        visit(own, other);
      }
      i += order <= 0 ? 1 : 0;
      j += order >= 0 ? 1 : 0;
    }
  }
};

struct TokenJaccard {
  static constexpr const char* kName = "TokenJaccard";
  static constexpr bool kLeftIsOuter = true;

  TokenMerge merge;

  [[nodiscard]] BELAY_SHARED float score(const Profile& left, const Profile& right) const {
    u32 shared = 0;
    merge.for_each_shared(left, right, [&](TokenEntry, TokenEntry) { ++shared; });
    const u32 either = left.length + right.length - shared;
    return edit_similarity(either - shared, either);
  }

  template <class Row>
  BELAY_SHARED void operator()(const Profile& left, const Profile& right, const Row& row, u64 /*worker*/) const {
    row.take_score(right.index, score(left, right));
  }
};

// The cosine of two strings' vectors, in which an n-gram weighs its count times its inverse document frequency. A
// squared norm is summed exactly as a dot product is, so equal strings score exactly 1.
struct NgramCosine {
  static constexpr const char* kName = "NgramCosine";
  static constexpr bool kLeftIsOuter = true;

  TokenMerge merge;
  const double* squared_idf;  // by right token
  const double* left_squared_norms;
  const double* right_squared_norms;

  BELAY_SHARED static double product(u32 a_count, u32 b_count, double squared_idf) {
    return static_cast<double>(a_count) * b_count * squared_idf;
  }

  [[nodiscard]] BELAY_SHARED float score(const Profile& left, const Profile& right) const {
    double dot = 0;
    merge.for_each_shared(left, right, [&](TokenEntry own, TokenEntry other) {
      dot += product(own.count, other.count, squared_idf[other.token]);
    });
    if (dot == 0) {
      return left.length == 0 && right.length == 0 ? 1.0F : 0.0F;
    }
    return static_cast<float>(dot / sqrt(left_squared_norms[left.index] * right_squared_norms[right.index]));
  }

  template <class Row>
  BELAY_SHARED void operator()(const Profile& left, const Profile& right, const Row& row, u64 /*worker*/) const {
    row.take_score(right.index, score(left, right));
  }
};

// Takes only the pairs whose scratch is within a band, so that a few huge pairs do not limit how many others run.
struct LongJaro {
  static constexpr const char* kName = "LongJaro";
  static constexpr bool kLeftIsOuter = false;

  struct Side {
    StringSide strings;
    const u32* sorted_positions;  // laid out as the code points are

    [[nodiscard]] BELAY_SHARED JaroMerge::Side of(const Profile& string) const {
      return {strings.symbols(string), sorted_positions + u64{string.first} * kQuadSymbols};
    }
  };

  Side texts;
  Side patterns;
  bool favours_prefix;

  u32* scratch;  // [word][worker]
  u64 workers;
  u32 least_words;
  u32 most_words;

  template <class Row>
  BELAY_SHARED void operator()(const Profile& left, const Profile& right, const Row& row, u64 worker) const {
    const u32 words = JaroMerge::scratch_words(left.length, right.length);
    if (words >= least_words && words <= most_words) {
      const JaroMerge::Side text = texts.of(left);
      const JaroMerge::Side pattern = patterns.of(right);
      const JaroCounts counts = JaroMerge(text, pattern, scratch + worker, workers).count();
      row.take_score(right.index, jaro_similarity(counts, text.symbols, pattern.symbols, favours_prefix));
    }
  }
};

// Each string of one side, the outer, against its candidates on the other.
template <class Scorer, class Sink>
struct PairPass {
  Scorer scorer;
  StringList outer;
  StringList inner;
  Selection selection;
  Sink sink;
  u32 splits;  // how many tasks share an outer string's candidates

  [[nodiscard]] BELAY_SHARED u64 tasks() const { return u64{outer.count} * splits; }

  // A task's candidates are divided round-robin among `lanes` callers.
  BELAY_SHARED void run(u64 task, u32 lane, u32 lanes, u64 worker) const {
    const Profile own = outer[static_cast<u32>(task / splits)];
    const Range all = Sink::kSelects ? selection.candidates(own, own, inner) : Range{0, inner.count};
    const Range range = all.part(static_cast<u32>(task % splits), splits, lanes);
    if (sink.has_given_up()) {
      return;
    }
    for (u32 position = range.first + lane; position < range.end; position += lanes) {
      const Profile other = inner[position];
      const Profile& left = Scorer::kLeftIsOuter ? own : other;
      const Profile& right = Scorer::kLeftIsOuter ? other : own;
      const auto row = sink.row(left.index);
      if (!Sink::kSelects || (selection.pairs(left, right) && may_match(left, right, row.least_shared(selection)))) {
        scorer(left, right, row, worker);
      }
    }
  }

 private:
  BELAY_SHARED static bool may_match(const Profile& left, const Profile& right, Quota least) {
    return least.is_always_met() || least.may_be_met(left, right);
  }
};

inline constexpr u32 kPairThreads = 128;

}  // namespace belay::kernels
