// Queries for the pairs that reach a threshold, and their lists.
#include <string>

#include "support/device_test.h"
#include "support/string_sets.h"

namespace belay::test {
namespace {

Texts numerals(size_t count) {
  Texts texts;
  for (size_t number = 0; number < count; ++number) {
    const std::string digits = std::to_string(number);
    texts.emplace_back(digits.begin(), digits.end());
  }
  return texts;
}

BELAY_DEVICE_SUITE(MatchTest, DeviceTest);

TEST_P(MatchTest, AreOrderedByLeftIndexThenBestScoreThenRightIndex) {
  const belay_string_set left = new_set(stream, {U"abcd", U"zzzz", U"abxx"});
  const belay_string_set right = new_set(stream, {U"abxx", U"abcx", U"abcd", U"xbcd", U"abcd"});
  for (const belay_similarity metric : kSimilarities) {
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
    for (const belay_similarity metric : kSimilarities) {
      SCOPED_TRACE(testing::Message() << similarity_name(metric) << " of " << score);
      EXPECT_EQ(find_matches(stream, left, right, query_for(metric, score)).size(), 2U);
      EXPECT_EQ(find_matches(stream, left, right, query_for(metric, score + 0.8e-6)).size(), 2U);
      EXPECT_EQ(find_matches(stream, left, right, query_for(metric, score + 1.2e-6)).size(), 0U);
    }
  }
}

TEST_P(MatchTest, ThresholdsFromZeroToOneFindWhatTheMatrixShows) {
  const Texts words = random_texts(random, U"abc", 30, 0, 12);
  const belay_string_set left = new_set(stream, random_labels(random, words, 150, 3));
  const belay_string_set right = new_set(stream, random_labels(random, words, 130, 3));
  for (const belay_similarity metric : kSimilarities) {
    const Matrix scores = similarity_matrix(stream, left, right, metric);
    EXPECT_EQ(matches_among(scores, 0).size(), 150U * 130U);
    EXPECT_FALSE(matches_among(scores, 1).empty());
    for (const double threshold : {0.0, 1e-7, 0.01, 0.25, 1.0 / 3, 0.5, 0.8, 0.99, 1.0}) {
      EXPECT_THAT(find_matches(stream, left, right, query_for(metric, threshold)),
                  AreMatches(matches_among(scores, threshold)))
          << similarity_name(metric) << " of at least " << threshold;
    }
  }
}

TEST_P(MatchTest, RefusesAThresholdOutsideZeroToOneOrAReservedMemberThatIsSet) {
  const belay_string_set set = new_set(stream, {U"a"});
  belay_match_list list{};
  for (const double threshold : {-0.001, 1.001, 80.0, kInfinity, kNaN}) {
    const belay_match_query query = query_for(BELAY_SIMILARITY_LEVENSHTEIN, threshold);
    EXPECT_THAT(belay_find_matches(stream, set, set, &query, &list), FailsWith(BELAY_ERROR_ARGUMENT, "threshold"));
  }
  belay_match_query query = BELAY_MATCH_QUERY_INIT;
  query.reserved = 1;
  EXPECT_THAT(belay_find_matches(stream, set, set, &query, &list), FailsWith(BELAY_ERROR_ARGUMENT, "reserved"));
  EXPECT_EQ(list.id, 0U);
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

TEST_P(MatchTest, MayNumberOverAMillion) {
  const belay_string_set left = new_set(stream, random_texts(random, U"ab", 1150, 3, 8));
  const belay_string_set right = new_set(stream, random_texts(random, U"ab", 1200, 3, 8));
  for (const belay_similarity metric : kSimilarities) {
    const Matches expected = matches_among(similarity_matrix(stream, left, right, metric), 0.3);
    ASSERT_GT(expected.size(), size_t{1} << 20);
    EXPECT_THAT(find_matches(stream, left, right, query_for(metric, 0.3)), AreMatches(expected))
        << similarity_name(metric);
  }
}

TEST_P(MatchTest, AreFoundWithoutRoomForAScorePerPair) {
  constexpr uint32_t kCount = 6000;
  const OpenContext limited = open_context({.memory_limit_bytes = uint64_t{kCount} * kCount * sizeof(float) / 2});
  const belay_string_set set = new_set(limited.stream, numerals(kCount));
  Matches expected;
  for (uint32_t index = 0; index < kCount; ++index) {
    expected.push_back({index, index, 1});
  }
  for (const belay_similarity metric : kSimilarities) {
    EXPECT_THAT(find_matches(limited.stream, set, set, query_for(metric, 0.9)), AreMatches(expected));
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

}  // namespace
}  // namespace belay::test
