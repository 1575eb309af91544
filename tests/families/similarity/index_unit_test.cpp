// Each index against all pairs, whether or not the planner would choose it; and what the planner chooses.
#include <gtest/gtest.h>

#include <bit>
#include <random>

#include "backends/cpu/backend.h"
#include "base/error.h"
#include "core/context.h"
#include "families/similarity/indexes/planner.h"
#include "families/similarity/join.h"
#include "families/similarity/records/record_planner.h"

namespace belay::similarity {
namespace {

using kernels::Mirror;
using Texts = std::vector<std::u32string>;
using Set = std::shared_ptr<const StringSet>;

constexpr belay_similarity kIndexed[] = {BELAY_SIMILARITY_LEVENSHTEIN, BELAY_SIMILARITY_OSA,
                                         BELAY_SIMILARITY_INDEL,       BELAY_SIMILARITY_TOKEN_JACCARD,
                                         BELAY_SIMILARITY_MONGE_ELKAN, BELAY_SIMILARITY_NGRAM_COSINE};
constexpr std::u32string_view kLatin = U"abcdefghijklmnopqrstuvwxyz";

struct Query {
  belay_similarity metric;
  double threshold;
  uint64_t best = 0;
  Mirror mirror = Mirror::kKept;
  uint32_t most_edits = kernels::Quota::kAnyEdits;
  bool ignores_blanks = false;

  [[nodiscard]] float cutoff() const { return static_cast<float>(threshold - 1e-6); }

  [[nodiscard]] Comparison between(const Set& left, const Set& right, Use use = Use::kJoin) const {
    const Metric own = similarity_metric(metric);
    return {*left,
            *right,
            own,
            {left->pairing(), mirror, own.overlap, ignores_blanks,
             kernels::least_shared(own.overlap, cutoff(), most_edits)},
            use};
  }
};

MatchList matches_of(const Tile::Result& result) {
  EXPECT_TRUE(result.matches) << "the tile had no room";
  return result.matches.value_or(MatchList());
}

void expect_same(const MatchList& actual, const MatchList& expected, const Query& query) {
  const auto bits_of = [](const belay_match& m) {
    return std::tuple(m.left, m.right, std::bit_cast<uint32_t>(m.score));
  };
  const auto [got, wanted] = std::ranges::mismatch(actual, expected, {}, bits_of, bits_of);
  EXPECT_TRUE(got == actual.end() && wanted == expected.end())
      << "metric " << query.metric << " at " << query.threshold << ", best " << query.best << ": match "
      << got - actual.begin() << " differs, of " << actual.size() << " where " << expected.size() << " are due";
}

class IndexTest : public testing::Test {
 protected:
  [[nodiscard]] Stream& stream() const { return lease_.stream(); }

  size_t below(size_t end) { return random_() % end; }

  std::u32string word(std::u32string_view alphabet, size_t shortest, size_t longest) {
    std::u32string text(shortest + below(longest - shortest + 1), U' ');
    std::ranges::generate(text, [&] { return alphabet[below(alphabet.size())]; });
    return text;
  }

  Texts words(size_t count, std::u32string_view alphabet, size_t shortest, size_t longest) {
    Texts texts(count);
    std::ranges::generate(texts, [&] { return word(alphabet, shortest, longest); });
    return texts;
  }

  // The earlier tokens are far more common.
  Texts labels(size_t count, const Texts& tokens, size_t most_tokens) {
    Texts texts(count);
    for (std::u32string& text : texts) {
      for (size_t left = below(most_tokens + 1); left > 0; --left) {
        text += tokens[below(1 + below(1 + below(tokens.size())))] + U' ';
      }
    }
    return texts;
  }

  // Copies of some originals, with edits of every kind at up to a third of their places.
  Texts variants(size_t count, const Texts& originals) {
    Texts texts(count);
    for (std::u32string& text : texts) {
      text = originals[below(originals.size())];
      for (size_t edits = below(2) * below(text.size() / 3 + 2); edits > 0 && text.size() > 1; --edits) {
        const size_t at = below(text.size() - 1);
        const char32_t symbol = text[below(text.size())];
        if (const size_t kind = below(4); kind == 0) {
          std::swap(text[at], text[at + 1]);
        } else {
          text.replace(at + below(2), kind % 2, kind / 2, symbol);
        }
      }
    }
    return texts;
  }

  Set set_of(const Texts& texts, size_t groups = 0) {
    Strings strings;
    std::vector<uint64_t> keys;
    for (const std::u32string& text : texts) {
      strings.push_back(text);
      keys.push_back(groups == 0 ? 0 : below(groups));
    }
    return std::make_shared<StringSet>(stream(), std::move(strings), groups == 0 ? nullptr : keys.data(),
                                       BELAY_NORMALIZE_NONE);
  }

  MatchList all_pairs(const Set& left, const Set& right, const Query& query) {
    Comparison comparison = query.between(left, right);
    const uint64_t room = std::min<uint64_t>(uint64_t{left->size()} * right->size(), 1 << 22);
    Tile tile(stream(), comparison, {{0, left->size()}, 0, query.cutoff(), query.best, false, room, room, false});
    return matches_of(tile.finish());
  }

  IndexedJoin indexed(Comparison& comparison, float cutoff) {
    comparison.prepare(stream());
    return {comparison, std::make_shared<const RightIndex>(comparison, cutoff)};
  }

  void expect_index_to_agree(const Set& left, const Set& right, const Query& query) {
    Comparison comparison = query.between(left, right);
    const IndexedJoin join = indexed(comparison, query.cutoff());
    expect_same(matches_of(join.match({0, left->size()}, query.best, UINT32_MAX)), all_pairs(left, right, query),
                query);
  }

  // The thresholds include exact scores of short strings, and both sides of where Monge-Elkan's prefixes shorten.
  void expect_every_index_to_agree(const Texts& originals, size_t lefts, size_t rights) {
    const Set left = set_of(variants(lefts, originals));
    const Set right = set_of(variants(rights, originals));
    for (const belay_similarity metric : kIndexed) {
      for (const double threshold : {0.02, 1.0 / 3, 0.5, 0.6, 2.0 / 3, 0.75, 0.8, 0.83, 0.875, 0.9, 0.95, 1.0}) {
        expect_index_to_agree(left, right, {metric, threshold});
      }
      for (const uint32_t edits : {0U, 1U, 2U, 3U, 9U}) {
        if (similarity_metric(metric).counts_edits()) {
          expect_index_to_agree(left, right, {.metric = metric, .threshold = 0, .most_edits = edits});
          expect_index_to_agree(left, right, {.metric = metric, .threshold = 0.75, .most_edits = edits});
        }
      }
      expect_index_to_agree(left, right, {.metric = metric, .threshold = 0.3, .best = 2, .ignores_blanks = true});
      if (metric == BELAY_SIMILARITY_TOKEN_JACCARD || metric == BELAY_SIMILARITY_NGRAM_COSINE) {
        expect_index_to_agree(left, right, {metric, 0, 3});
        expect_index_to_agree(left, right, {metric, 0.001, 50});
        expect_index_to_agree(right, right, {metric, 0, 9, Mirror::kWithoutSelf, kernels::Quota::kAnyEdits, true});
      }
    }
  }

  // Also checks a whole join against all pairs.
  bool is_indexed(const Set& left, const Set& right, const Query& query) {
    belay_match_query given = BELAY_MATCH_QUERY_INIT;
    given.metric = query.metric;
    given.threshold = query.threshold;
    given.best = query.best;
    expect_same(find_matches(stream(), left, right, given), all_pairs(left, right, query), query);
    Comparison comparison = query.between(left, right);
    return plan_index(stream(), comparison, query.cutoff(), query.best) != nullptr;
  }

 private:
  std::mt19937_64 random_{1};  // NOLINT(bugprone-random-generator-seed): the same data on every run
  std::shared_ptr<Context> context_ =
      std::make_shared<Context>(cpu::make_backend(cpu::device()), Context::Options{.cpu_threads = 3});
  StreamPool::Lease lease_{context_->work_streams()};
};

TEST_F(IndexTest, AgreesOnShortStringsOfFewLetters) {
  expect_every_index_to_agree(words(300, U"abc ", 0, 12), 100, 800);
}

// Enough right strings of each length that they are looked up by their segments.
TEST_F(IndexTest, AgreesOnNames) { expect_every_index_to_agree(words(200, kLatin, 9, 21), 60, 2000); }

TEST_F(IndexTest, AgreesOnCodePointsThatShareTheirLowBits) {
  expect_every_index_to_agree(words(50, U"a\u00E1\u4061\U00010061\U0010FFFF ", 2, 14), 60, 400);
}

TEST_F(IndexTest, AgreesOnStringsOfSeveralWords) {
  Texts originals = words(4, kLatin, 62, 66);
  std::ranges::copy(words(2, kLatin, 127, 130), std::back_inserter(originals));
  expect_every_index_to_agree(originals, 12, 300);
}

TEST_F(IndexTest, AgreesOnLabelsWithVeryCommonAndRepeatedTokens) {
  expect_every_index_to_agree(labels(150, variants(200, words(40, kLatin, 2, 10)), 6), 80, 400);
}

TEST_F(IndexTest, AgreesOnLabelsOfMoreTokensThanASignatureHasBits) {
  expect_every_index_to_agree(labels(4, words(2000, kLatin, 3, 6), 150), 6, 12);
}

TEST_F(IndexTest, AgreesWhenAllStringsAreEqualOrBlank) {
  for (const std::u32string_view text : {U"all the same", U"", U"  "}) {
    const Set set = set_of(Texts(40, std::u32string(text)));
    for (const belay_similarity metric : kIndexed) {
      expect_index_to_agree(set, set, {metric, 0.8});
      expect_index_to_agree(set, set, {metric, 0.8, 3, Mirror::kWithoutSelf});
    }
  }
}

TEST_F(IndexTest, AgreesInGroupsWithinASetAndOnTheBest) {
  const Texts texts = variants(400, labels(60, words(30, kLatin, 2, 8), 3));
  for (const size_t groups : {0U, 3U, 150U}) {
    const Set set = set_of(texts, groups);
    for (const belay_similarity metric : kIndexed) {
      for (const double threshold : {0.5, 0.9}) {
        expect_index_to_agree(set, set, {metric, threshold, 0, Mirror::kLeftFirst});
        expect_index_to_agree(set, set, {metric, threshold, 1, Mirror::kWithoutSelf});
        expect_index_to_agree(set, set, {metric, threshold, 7});
      }
    }
  }
}

TEST_F(IndexTest, StopsOnceATileIsFullButFinishesALoneString) {
  const Set set = set_of(Texts(1000, U"same"));
  Comparison comparison = Query{BELAY_SIMILARITY_LEVENSHTEIN, 1}.between(set, set);
  const IndexedJoin join = indexed(comparison, 0.9F);
  const Tile::Result full = join.match({0, 1000}, 0, 1500);
  EXPECT_FALSE(full.matches);
  EXPECT_EQ(full.found, 2000);
  EXPECT_EQ(matches_of(join.match({7, 1}, 0, 10)).size(), 1000);
}

// One pair of these would take most of a minute.
TEST_F(IndexTest, EndsOnAnInterruptInTheMiddleOfAPair) {
  const Set set = set_of({std::u32string(1'000'000, U'a')});
  for (const belay_similarity metric : {BELAY_SIMILARITY_LEVENSHTEIN, BELAY_SIMILARITY_MONGE_ELKAN}) {
    Comparison comparison = Query{metric, 0.9}.between(set, set);
    const IndexedJoin join = indexed(comparison, 0.9F);
    const Interruption::Signals signals{.check = [](void*) { return true; }};
    const Interruption interruption(signals);
    EXPECT_THROW((void)join.match({0, 1}, 0, 1), Error);
  }
}

TEST_F(IndexTest, ExcludedStringsTakeNoPlaceAmongTheBest) {
  const Texts originals = labels(60, words(40, kLatin, 4, 8), 4);
  const Set left = set_of(variants(40, originals));
  const Set right = set_of(variants(640, originals));
  std::vector<uint32_t> bits(right->size() / 32);
  std::ranges::generate(bits, [&] { return static_cast<uint32_t>(below(UINT32_MAX) | below(UINT32_MAX)); });
  for (const belay_similarity metric : kIndexed) {
    const Metric::Unit unit = similarity_metric(metric).unit;
    const double threshold = unit == Metric::kTokenSets || unit == Metric::kNgrams ? 0 : 0.5;
    MatchList kept = all_pairs(left, right, {metric, threshold});
    std::erase_if(kept, [&](const belay_match& match) { return kernels::Excluded{bits.data()}.has(match.right); });
    for (const uint64_t best : {1U, 4U, 100U}) {
      const Query query{metric, threshold, best};
      Comparison comparison = query.between(left, right);
      const Rows rows{0, left->size()};
      expect_same(matches_of(indexed(comparison, query.cutoff()).match(rows, best, UINT32_MAX, bits)),
                  best_in_order(stream().context().threads(), kept, rows, best), query);
    }
  }
}

using PlannerTest = IndexTest;

TEST_F(PlannerTest, BuildsAnIndexOnlyForEnoughLeftStrings) {
  const Texts originals = labels(4000, words(5000, kLatin, 5, 9), 3);
  const Set right = set_of(variants(4000, originals));
  for (const belay_similarity metric : kIndexed) {
    EXPECT_FALSE(is_indexed(set_of(variants(5, originals)), right, {metric, 0.95})) << metric;
    const bool is_over_tokens = similarity_metric(metric).unit != Metric::kSymbols;
    EXPECT_TRUE(is_indexed(set_of(variants(is_over_tokens ? 800 : 12000, originals)), right, {metric, 0.95})) << metric;
  }
}

TEST_F(PlannerTest, SearchesGetAnIndexOnceTheyHavePaidForIt) {
  const Texts originals = labels(4000, words(5000, kLatin, 5, 9), 3);
  const Set right = set_of(variants(4000, originals));
  for (const belay_similarity metric : kIndexed) {
    const Query query{metric, 0.85};
    const auto is_search_indexed = [&] {
      const Set left = set_of(variants(2, originals));
      Comparison comparison = query.between(left, right, Use::kSearch);
      const std::unique_ptr<IndexedJoin> join = plan_index(stream(), comparison, query.cutoff(), 0);
      if (join) {
        Tile tile(stream(), comparison, {{0, 2}, 0, query.cutoff(), 0, false, 12000, 12000, false});
        expect_same(matches_of(join->match({0, 2}, 0, UINT32_MAX)), matches_of(tile.finish()), query);
      }
      return join != nullptr;
    };
    EXPECT_FALSE(is_search_indexed()) << metric;
    size_t indexed = 0;
    for (int search = 0; search < 120; ++search) {
      indexed += is_search_indexed() ? 1U : 0U;
    }
    EXPECT_GE(indexed, 10U) << metric;
  }
}

TEST_F(PlannerTest, ASearchGivesUpAnIndexThatRulesOutTooLittle) {
  const Set right = set_of(words(5000, U"ab", 30, 32));
  const Set left = set_of(words(1, U"ab", 30, 32));
  const Query query{BELAY_SIMILARITY_LEVENSHTEIN, 0.7};
  belay_match_query given = BELAY_MATCH_QUERY_INIT;
  given.threshold = query.threshold;
  const MatchList expected = all_pairs(left, right, query);
  Comparison comparison = query.between(left, right, Use::kSearch);
  std::unique_ptr<IndexedJoin> join;
  for (int search = 0; search < 10; ++search) {
    expect_same(find_matches(stream(), left, right, given, Use::kSearch), expected, query);
    join = plan_index(stream(), comparison, query.cutoff(), 0);
  }
  ASSERT_NE(join, nullptr);
  EXPECT_THROW((void)join->match({0, 1}, 0, UINT32_MAX), Effort::Exhausted);
}

TEST_F(PlannerTest, AFieldOfFewValuesIsNotJoinedUnlessManyRecordsHaveNoOther) {
  Texts names = words(2000, kLatin, 10, 20);
  const Set countries = set_of(words(2000, U"ab", 1, 1));
  const auto plan = [&](float cutoff) {
    const Set own = set_of(names);
    const Metric metric = similarity_metric(BELAY_SIMILARITY_LEVENSHTEIN);
    const std::array fields{Field{own, own, metric, 2}, Field{countries, countries, metric, 1}};
    RecordPairs records(fields, Mirror::kKept);
    records.prepare(stream());
    return plan_field_joins(records, cutoff).value_or(FieldJoins{0, 0});
  };
  EXPECT_EQ(plan(0.9F).fields, 1U);
  EXPECT_NEAR(plan(0.9F).cutoff, 0.85, 1e-5);
  EXPECT_EQ(plan(0.3F).fields, 0U);
  names[7].clear();
  EXPECT_EQ(plan(0.9F).fields, 1U);
  EXPECT_EQ(plan(0.9F).rare, std::vector<kernels::FieldMask>{2});
  std::fill_n(names.begin(), 500, U"");
  EXPECT_EQ(plan(0.9F).fields, 0U);
}

TEST_F(PlannerTest, BuildsNoIndexForSmallGroups) {
  const Set set = set_of(words(5000, kLatin, 10, 20), 1000);
  EXPECT_FALSE(is_indexed(set, set, {BELAY_SIMILARITY_LEVENSHTEIN, 0.9}));
}

TEST_F(PlannerTest, TurnsDownAnIndexThatRulesOutTooLittle) {
  const Set varied = set_of(words(12000, kLatin, 15, 20));
  EXPECT_TRUE(is_indexed(varied, varied, {BELAY_SIMILARITY_LEVENSHTEIN, 0.85}));
  EXPECT_FALSE(is_indexed(varied, varied, {BELAY_SIMILARITY_LEVENSHTEIN, 0.4}));
  const Set alike = set_of(words(12000, U"ab", 15, 20));
  EXPECT_FALSE(is_indexed(alike, alike, {BELAY_SIMILARITY_LEVENSHTEIN, 0.85}));
}

TEST_F(PlannerTest, HasNoIndexForJaroOrWhereEveryPairMatches) {
  const Set set = set_of(words(1500, kLatin, 15, 20));
  EXPECT_TRUE(is_indexed(set, set, {BELAY_SIMILARITY_TOKEN_JACCARD, 0.011}));
  EXPECT_FALSE(is_indexed(set, set, {BELAY_SIMILARITY_TOKEN_JACCARD, 0.009}));
  EXPECT_TRUE(is_indexed(set, set, {BELAY_SIMILARITY_NGRAM_COSINE, 0, 5}));
  EXPECT_FALSE(is_indexed(set, set, {BELAY_SIMILARITY_JARO_WINKLER, 0.95}));
  EXPECT_FALSE(is_indexed(set, set, {BELAY_SIMILARITY_MONGE_ELKAN_JARO_WINKLER, 0.95}));
}

}  // namespace
}  // namespace belay::similarity
