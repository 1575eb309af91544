// Queries for the pairs that reach a threshold or are a string's best, between two sets and within one.
#include <algorithm>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "support/string_test.h"

namespace belay::test {
namespace {

// Those under which a string of one token scores 1 - (substitutions + deletions) / length.
constexpr belay_similarity kEditFractions[] = {BELAY_SIMILARITY_LEVENSHTEIN, BELAY_SIMILARITY_OSA,
                                               BELAY_SIMILARITY_MONGE_ELKAN};

class PruningFixture : public StringTest {
 protected:
  // A bound that is slightly too tight shows only where the threshold, or the k-th best score, is exactly on a pair's.
  void expect_no_pair_lost(const Texts& left_texts, const Texts& right_texts, belay_similarity metric) {
    constexpr size_t kThresholds = 25;
    const Matrix scores = checked_scores(left_texts, right_texts, metric);
    const std::set distinct(scores.values().begin(), scores.values().end());
    const std::vector ascending(distinct.begin(), distinct.end());
    ASSERT_GT(ascending.size(), 10U);

    std::vector queries = {query_for_best(metric, 1), query_for_best(metric, 2), query_for_best(metric, 7)};
    for (size_t step = 0; step < kThresholds; ++step) {
      // As far above the score as the tolerance allows.
      const double threshold = std::min(ascending[step * (ascending.size() - 1) / (kThresholds - 1)] + 0.99e-6, 1.0);
      queries.push_back(query_for_best(metric, step % 5 == 4 ? 2 : 0, threshold));
    }
    const belay_string_set left = new_set(stream, left_texts);
    const belay_string_set right = new_set(stream, right_texts);
    for (const belay_match_query& query : queries) {
      EXPECT_THAT(find_matches(stream, left, right, query), AreMatches(matches_among(pairs_of(scores), query)))
          << describe(query);
    }
  }
};

BELAY_DEVICE_SUITE(MatchTest, StringTest);
BELAY_DEVICE_SUITE(BestTest, StringTest);
BELAY_DEVICE_SUITE(WithinTest, StringTest);
BELAY_DEVICE_SUITE(PruningTest, PruningFixture);

TEST_P(MatchTest, AreOrderedByLeftIndexThenBestScoreThenRightIndex) {
  const belay_string_set left = new_set(stream, {U"abcd", U"zzzz", U"abxx"});
  const belay_string_set right = new_set(stream, {U"abxx", U"abcx", U"abcd", U"xbcd", U"abcd"});
  for (const belay_similarity metric : kEditFractions) {
    EXPECT_THAT(find_matches(stream, left, right, query_for(metric, 0.5)), AreMatches({{0, 2, 1},
                                                                                       {0, 4, 1},
                                                                                       {0, 1, 0.75},
                                                                                       {0, 3, 0.75},
                                                                                       {0, 0, 0.5},  //
                                                                                       {2, 0, 1},
                                                                                       {2, 1, 0.75},
                                                                                       {2, 2, 0.5},
                                                                                       {2, 4, 0.5}}))
        << similarity_name(metric);
  }
}

TEST_P(MatchTest, TheThresholdIsInclusiveWithATolerance) {
  // Few of these scores are exact in binary. The edits are substitutions, and then deletions, at which the lengths
  // alone put the score on the threshold.
  for (const auto& [length, edits] : {std::pair<size_t, size_t>{5, 1}, {3, 1}, {10, 3}, {10, 9}, {49, 1}, {300, 91}}) {
    const belay_string_set left = new_set(stream, {Text(length, U'a')});
    const Text kept(length - edits, U'a');
    const belay_string_set right = new_set(stream, {kept + Text(edits, U'b'), kept});
    const double score = 1 - static_cast<double>(edits) / static_cast<double>(length);
    for (const belay_similarity metric : kEditFractions) {
      SCOPED_TRACE(testing::Message() << similarity_name(metric) << " of " << score);
      EXPECT_EQ(find_matches(stream, left, right, query_for(metric, score)).size(), 2U);
      EXPECT_EQ(find_matches(stream, left, right, query_for(metric, score + 0.8e-6)).size(), 2U);
      EXPECT_EQ(find_matches(stream, left, right, query_for(metric, score + 1.2e-6)).size(), 0U);
    }
  }
}

TEST_P(MatchTest, ThresholdsFromZeroToOneFindWhatTheMatrixShows) {
  const Texts left = similar_labels(random, 90);
  const Texts right = similar_labels(random, 70);
  for (const belay_similarity metric : kSimilarities) {
    const Matrix scores = checked_scores(left, right, metric);
    for (const double threshold : {0.0, 1e-7, 0.01, 0.25, 1.0 / 3, 0.5, 0.8, 0.99, 1.0}) {
      const belay_match_query query = query_for(metric, threshold);
      const Matches matches = find_matches(stream, new_set(stream, left), new_set(stream, right), query);
      EXPECT_THAT(matches, AreMatches(matches_among(pairs_of(scores), query))) << describe(query);
      EXPECT_FALSE(matches.empty());
      EXPECT_EQ(matches.size() == left.size() * right.size(), threshold < 1e-6) << "some pairs score 0";
    }
  }
}

TEST_P(MatchTest, EveryCallRefusesAMalformedQuery) {
  const belay_string_set set = new_set(stream, {U"a"});
  const auto expect_refusal = [&](const belay_match_query& query, const char* cause) {
    const belay_string string{"a", 1};
    const ErrorMatcher refusal = FailsWith(BELAY_ERROR_ARGUMENT, cause);
    belay_match_list list{};
    belay_join join{};
    EXPECT_THAT(belay_find_matches(stream, set, set, &query, &list), refusal);
    EXPECT_THAT(belay_find_matches_within(stream, set, &query, &list), refusal);
    EXPECT_THAT(belay_string_set_search(set, BELAY_UTF8, &string, 1, nullptr, &query, &list), refusal);
    EXPECT_THAT(belay_join_create(stream, set, set, &query, &join), refusal);
    EXPECT_THAT(belay_join_create_within(stream, set, &query, &join), refusal);
    EXPECT_EQ(list.id, 0U);
    EXPECT_EQ(join.id, 0U);
  };
  for (const double threshold : {-0.001, 1.001, 80.0, kInfinity, kNaN}) {
    expect_refusal(query_for(BELAY_SIMILARITY_LEVENSHTEIN, threshold), "threshold");
  }
  expect_refusal(query_for(BELAY_SIMILARITY_NGRAM_COSINE + 1, 0.5), "similarity");
  belay_match_query query = BELAY_MATCH_QUERY_INIT;
  query.reserved = 1;
  expect_refusal(query, "reserved");
}

TEST_P(MatchTest, TooManyFailTheQueryAndAreNeverCutShort) {
  const belay_string_set set = new_set(stream, numerals(300));
  for (const belay_similarity metric : kSimilarities) {
    SCOPED_TRACE(similarity_name(metric));
    EXPECT_EQ(find_matches(stream, set, set, query_for(metric, 1, 300)).size(), 300U);
    EXPECT_EQ(find_matches(stream, set, set, query_for(metric, 1, UINT64_MAX)).size(), 300U);
    const uint64_t used = settled_memory_stats(context).used_bytes;

    belay_match_list list{};
    for (const belay_match_query& query :
         {query_for(metric, 1, 299), query_for(metric, 0, 1), query_for(metric, 0, 89'999)}) {
      EXPECT_THAT(belay_find_matches(stream, set, set, &query, &list),
                  FailsWith(BELAY_ERROR_LIMIT, std::to_string(query.max_matches).c_str()));
    }
    EXPECT_EQ(list.id, 0U);
    EXPECT_EQ(settled_memory_stats(context).used_bytes, used);
  }
}

TEST_P(MatchTest, AListIsReadInRangesAndOutlivesItsSetsAndStream) {
  const belay_stream doomed = new_stream(context);
  const belay_string_set set = new_set(doomed, numerals(5));
  const belay_match_query query = query_for(BELAY_SIMILARITY_LEVENSHTEIN, 1);
  belay_match_list list{};
  ASSERT_THAT(belay_find_matches(doomed, set, set, &query, &list), Succeeds());
  check(belay_string_set_destroy(set));
  check(belay_stream_destroy(doomed));

  Matches read(3, {9, 9, 9});
  EXPECT_THAT(belay_match_list_read(list, 3, 3, read.data()), FailsWith(BELAY_ERROR_INDEX));
  EXPECT_THAT(belay_match_list_read(list, UINT64_MAX, 2, read.data()), FailsWith(BELAY_ERROR_INDEX));
  EXPECT_THAT(belay_match_list_read(list, 6, 0, nullptr), FailsWith(BELAY_ERROR_INDEX));
  EXPECT_THAT(belay_match_list_read(list, 5, 0, nullptr), Succeeds());
  EXPECT_THAT(belay_match_list_read(list, 3, 2, read.data()), Succeeds());
  EXPECT_THAT(read, AreMatches({{3, 3, 1}, {4, 4, 1}, {9, 9, 9}}));
}

TEST_P(BestTest, TiesGoToTheLowerRightIndex) {
  // The lengths differ, so that the order of the indices is not the order in which a back end meets the strings.
  const belay_string_set left = new_set(stream, {U"abcdef", U"zz"});
  const belay_string_set right = new_set(stream, {U"abcdefuvwxyq", U"abcxxx", U"abcdef", U"abc"});
  for (const belay_similarity metric : kEditFractions) {
    SCOPED_TRACE(similarity_name(metric));
    EXPECT_THAT(find_matches(stream, left, right, query_for_best(metric, 2)),
                AreMatches({{0, 2, 1}, {0, 0, 0.5}, {1, 0, 0}, {1, 1, 0}}));
    EXPECT_THAT(find_matches(stream, left, right, query_for_best(metric, 3, 0.5)),
                AreMatches({{0, 2, 1}, {0, 0, 0.5}, {0, 1, 0.5}}));
  }
}

TEST_P(BestTest, AnyNumberMayBeAskedForWithOrWithoutAThreshold) {
  const Texts left_texts = similar_labels(random, 20);
  const Texts right_texts = similar_labels(random, 600);
  const belay_string_set left = new_set(stream, left_texts);
  const belay_string_set right = new_set(stream, right_texts);
  for (const belay_similarity metric : kSimilarities) {
    const Matrix scores = checked_scores(left_texts, right_texts, metric);
    for (const uint64_t best :
         std::initializer_list<uint64_t>{1, 2, 5, 31, 32, 33, 257, 599, 600, 601, uint64_t{1} << 32, UINT64_MAX}) {
      for (const belay_match_query& query : {query_for_best(metric, best), query_for_best(metric, best, 0.6)}) {
        EXPECT_THAT(find_matches(stream, left, right, query), AreMatches(matches_among(pairs_of(scores), query)))
            << describe(query);
      }
    }
  }
}

TEST_P(BestTest, ThousandsMayBeAskedFor) {
  const Texts left = {U"1234", U"", U"70"};
  const Texts right = numerals(9000);
  const Matrix scores = checked_scores(left, right, BELAY_SIMILARITY_LEVENSHTEIN);
  const belay_match_query query = query_for_best(BELAY_SIMILARITY_LEVENSHTEIN, 5000);
  EXPECT_THAT(find_matches(stream, new_set(stream, left), new_set(stream, right), query),
              AreMatches(matches_among(pairs_of(scores), query)));
}

TEST_P(BestTest, OnlyTheMatchesThatAreKeptCountTowardsTheLimit) {
  const belay_string_set set = new_set(stream, Texts(100, U"same"));
  for (const belay_similarity metric : kSimilarities) {
    SCOPED_TRACE(similarity_name(metric));
    belay_match_query query = query_for_best(metric, 2);
    query.max_matches = 200;
    EXPECT_EQ(find_matches(stream, set, set, query).size(), 200U);
    query.max_matches = 199;
    belay_match_list list{};
    EXPECT_THAT(belay_find_matches(stream, set, set, &query, &list), FailsWith(BELAY_ERROR_LIMIT, "199"));
  }
}

TEST_P(WithinTest, GivesEachPairOnceAndNoStringWithItself) {
  const belay_string_set set = new_set(stream, {U"abcd", U"ab", U"zzzz", U"abcd", U"abc"});
  EXPECT_THAT(find_matches_within(stream, set, query_for(BELAY_SIMILARITY_LEVENSHTEIN, 0.5)),
              AreMatches({{0, 3, 1}, {0, 4, 0.75}, {0, 1, 0.5}, {1, 4, 2.0F / 3}, {1, 3, 0.5}, {3, 4, 0.75}}));
}

TEST_P(WithinTest, KeepsAPairIfEitherStringIsAmongTheOthersBest) {
  // The first two choose each other. The others choose the first, which so has more than one match.
  const belay_string_set set = new_set(stream, {U"abcd", U"abcd", U"abxx", U"ybcd"});
  EXPECT_THAT(find_matches_within(stream, set, query_for_best(BELAY_SIMILARITY_LEVENSHTEIN, 1)),
              AreMatches({{0, 1, 1}, {0, 3, 0.75}, {0, 2, 0.5}}));
}

TEST_P(WithinTest, FindsWhatTheMatrixShowsUnderEveryMetric) {
  Texts texts = similar_labels(random, 150);
  for (const size_t length : {40U, 100U, 200U, 1030U}) {
    const Text text = random_text(random, U"abcd ", length);
    texts[random.between(0, 74)] = text;
    texts[random.between(75, 149)] = relative_of(random, kLetters, text);
  }
  const belay_string_set set = new_set(stream, texts);
  for (const belay_similarity metric : kSimilarities) {
    const Matrix scores = checked_scores(texts, texts, metric);
    for (const belay_match_query& query :
         {query_for(metric, 0), query_for(metric, 0.5), query_for(metric, 1), query_for_best(metric, 1),
          query_for_best(metric, 4, 0.5), query_for_best(metric, 149), query_for_best(metric, UINT64_MAX, 0.5)}) {
      EXPECT_THAT(find_matches_within(stream, set, query), AreMatches(matches_within(pairs_of(scores), query)))
          << describe(query);
    }
  }
}

TEST_P(WithinTest, FindsNothingInASetOfOneOrNone) {
  for (const belay_similarity metric : kSimilarities) {
    for (const Texts& texts : {Texts{}, Texts{U""}, Texts{U"alone"}}) {
      EXPECT_THAT(find_matches_within(stream, new_set(stream, texts), query_for(metric, 0)), AreMatches({}));
      EXPECT_THAT(find_matches_within(stream, new_set(stream, texts), query_for_best(metric, 1)), AreMatches({}));
    }
  }
}

TEST_P(WithinTest, APairCountsOnceTowardsTheLimit) {
  const belay_string_set set = new_set(stream, Texts(100, U"same"));
  // With a best of 2 all strings choose the first two, and those choose each other and the third.
  for (const auto& [best, pairs] : {std::pair<uint64_t, uint64_t>{0, 100 * 99 / 2}, {2, 2 * 98 + 1}}) {
    belay_match_query query = query_for_best(BELAY_SIMILARITY_LEVENSHTEIN, best);
    query.max_matches = pairs;
    EXPECT_EQ(find_matches_within(stream, set, query).size(), pairs);
    query.max_matches = pairs - 1;
    belay_match_list list{};
    EXPECT_THAT(belay_find_matches_within(stream, set, &query, &list), FailsWith(BELAY_ERROR_LIMIT));
  }
}

TEST_P(PruningTest, LosesNoPairWhoseLengthsAloneGiveItsScore) {
  const Text ancestor = random_text(random, kLetters, 140);
  Texts prefixes;
  for (size_t length = 0; length <= ancestor.size(); length += length < 36 ? 1 : 7) {
    prefixes.push_back(ancestor.substr(0, length));
  }
  for (const belay_similarity metric : kSymbolSimilarities) {
    expect_no_pair_lost(prefixes, Texts(prefixes.rbegin(), prefixes.rend()), metric);
  }
}

// Symbols are counted by their code points modulo 32, and only up to two.
TEST_P(PruningTest, LosesNoPairWhoseCountsOfSymbolsAloneGiveItsScore) {
  const Text kept = alphabet_of(16, U'a');
  const Text fresh = alphabet_of(16, U'q');
  Texts texts;
  for (size_t length = 4; length <= 16; length += 3) {
    for (size_t replaced = 0; replaced <= length; replaced += 1 + replaced / 3) {
      const Text once = kept.substr(0, length - replaced) + fresh.substr(0, replaced);
      texts.insert(texts.end(), {once, once + once, kept.substr(0, length) + fresh.substr(0, replaced)});
    }
  }
  for (const belay_similarity metric : kSymbolSimilarities) {
    expect_no_pair_lost(texts, texts, metric);
  }
}

TEST_P(PruningTest, LosesNoPairWhoseSymbolsShareACountOrOverflowIt) {
  for (const std::u32string_view alphabet : {U"aA!\u0161\U00010061bB", U"aaaaaabc"}) {
    const Texts left = random_texts(random, alphabet, 60, 0, 20);
    for (const belay_similarity metric : kSymbolSimilarities) {
      expect_no_pair_lost(left, relatives_of(random, alphabet, left), metric);
    }
  }
}

// With one right string, of distinct symbols, no other pair and no chance repeat can get a pair past the CPU's sieve.
TEST_P(PruningTest, LosesNoPairWhoseSymbolsMoveAsFarAsItsEditsAllow) {
  for (const size_t length : {15U, 31U, 62U}) {
    const Text right = alphabet_of(length, U'\u0400');
    Texts left;
    for (size_t dropped = 0; dropped < length * 2 / 3; dropped += 1 + dropped / 3) {
      for (size_t added = 0; added < length * 2 / 3; added += 1 + added / 2) {
        for (Text text :
             {right.substr(dropped) + Text(added, U'x'), Text(added, U'x') + right.substr(0, length - dropped)}) {
          left.push_back(text);
          std::swap(text[text.size() / 2], text[text.size() / 2 + 1]);
          left.push_back(text);
        }
      }
    }
    for (const belay_similarity metric : std::span(kSimilarities).first(std::size(kDistances))) {
      expect_no_pair_lost(left, {right}, metric);
    }
  }
}

TEST_P(PruningTest, FindsALoneMatchAtAnyPlaceAmongAThousandOfOneLength) {
  constexpr uint32_t kRights = 1100;
  for (const size_t length : {16U, 20U, 40U, 70U}) {
    const Texts right = random_texts(random, kLetters, kRights, length, length);
    Texts left;
    Matches expected;
    for (uint32_t index = 0; index < kRights; index += 31) {
      expected.push_back(
          {static_cast<uint32_t>(left.size()), index, static_cast<float>(length - 2) / static_cast<float>(length)});
      left.push_back(right[index].substr(1) + U'!');
    }
    EXPECT_THAT(find_matches(stream, new_set(stream, left), new_set(stream, right),
                             query_for(BELAY_SIMILARITY_LEVENSHTEIN, 0.8)),
                AreMatches(expected))
        << length;
  }
}

TEST_P(PruningTest, LosesNoPairWhoseNumbersOfTokensAloneGiveItsScore) {
  Texts labels = {U""};
  for (const Text& word : distinct_words(random, 20)) {
    labels.push_back(labels.back() + U' ' + word);
  }
  const Texts others = similar_labels(random, 40);
  labels.insert(labels.end(), others.begin(), others.end());
  for (const belay_similarity metric : kTokenSimilarities) {
    expect_no_pair_lost(labels, labels, metric);
  }
}

}  // namespace
}  // namespace belay::test
