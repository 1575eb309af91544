// Matching within groups: only strings with equal keys are compared.
#include <algorithm>

#include "support/string_test.h"

namespace belay::test {
namespace {

// Strings drawn from a small pool, whose one matrix then holds the score of every pair.
struct Side {
  std::vector<size_t> picks;
  Texts texts;
  Groups groups;
};

class GroupFixture : public StringTest {
 public:
  // The groups' members are scattered over the side.
  Side side_of(Groups groups) {
    Side side;
    for (size_t index = 0; index < groups.size(); ++index) {
      std::swap(groups[index], groups[random.between(index, groups.size() - 1)]);
      side.picks.push_back(random.between(0, pool.size() - 1));
      side.texts.push_back(pool[side.picks.back()]);
    }
    side.groups = std::move(groups);
    return side;
  }

  // Each key from 0 to `most` times.
  Groups some_of_each(const Groups& keys, size_t most) {
    Groups groups;
    for (const uint64_t key : keys) {
      groups.insert(groups.end(), random.between(0, most), key);
    }
    return groups;
  }

  void expect_right_matches(const Side& left, const Side& right) {
    const belay_string_set left_set = new_grouped_set(stream, left.texts, left.groups);
    const belay_string_set right_set = new_grouped_set(stream, right.texts, right.groups);
    for (const belay_similarity metric : kSimilarities) {
      const Matrix scores = checked_scores(pool, pool, metric);
      const auto pairs = [&scores](const Side& a, const Side& b) {
        return reference::Pairs{a.groups, b.groups, [&](size_t i, size_t j) { return scores(a.picks[i], b.picks[j]); }};
      };
      for (const belay_match_query& query : {query_for(metric, 0.7), query_for_best(metric, 2)}) {
        SCOPED_TRACE(describe(query));
        const Matches expected = matches_among(pairs(left, right), query);
        ASSERT_FALSE(expected.empty());
        EXPECT_THAT(find_matches(stream, left_set, right_set, query), AreMatches(expected));
        EXPECT_THAT(search(right_set, left.texts, query, left.groups), AreMatches(expected));
        EXPECT_THAT(find_matches_within(stream, right_set, query),
                    AreMatches(matches_within(pairs(right, right), query)));
      }
    }
  }

  Texts pool = similar_labels(random, 60);
};

BELAY_DEVICE_SUITE(GroupTest, GroupFixture);

TEST_P(GroupTest, OnlyEqualKeysAreComparedEvenAtAThresholdOfZero) {
  const belay_string_set left = new_grouped_set(stream, {U"ab", U"ab", U"ab"}, {7, 5, 9});
  const belay_string_set right = new_grouped_set(stream, {U"ax", U"ab", U"xy", U"ab"}, {5, 6, 7, 5});
  EXPECT_THAT(find_matches(stream, left, right, query_for(BELAY_SIMILARITY_LEVENSHTEIN, 0)),
              AreMatches({{0, 2, 0}, {1, 3, 1}, {1, 0, 0.5}}));
}

TEST_P(GroupTest, KeysUseAllSixtyFourBits) {
  const Groups keys = {0, 1, uint64_t{1} << 32, (uint64_t{1} << 32) + 1, uint64_t{1} << 63, UINT32_MAX, UINT64_MAX};
  expect_right_matches(side_of(some_of_each(keys, 40)), side_of(some_of_each(keys, 40)));
}

TEST_P(GroupTest, AGroupMayHoldStringsOfEveryLength) {
  pool.resize(20);
  for (const size_t length : {40U, 100U, 200U, 1030U}) {
    pool.push_back(random_text(random, U"abcd ", length));
    pool.push_back(relative_of(random, kLetters, pool.back()));
  }
  const Groups keys = {3, 1, 4, 15, 9, 2, 6};
  expect_right_matches(side_of(some_of_each(keys, 20)), side_of(some_of_each(keys, 40)));
}

TEST_P(GroupTest, ThousandsOfSmallGroupsAndAHugeOne) {
  Groups keys(3000);
  std::ranges::generate(keys, [&] { return random.bits(); });
  Groups left = some_of_each(keys, 3);
  Groups right = some_of_each(keys, 4);
  left.insert(left.end(), 300, keys[0]);
  right.insert(right.end(), 600, keys[0]);
  expect_right_matches(side_of(left), side_of(right));
}

TEST_P(GroupTest, SidesWithNoKeyInCommonHaveNoMatches) {
  const belay_string_set left = new_grouped_set(stream, {U"a", U"a"}, {1, 3});
  const belay_string_set right = new_grouped_set(stream, {U"a", U"a", U"a"}, {0, 2, 4});
  for (const belay_similarity metric : kSimilarities) {
    for (const belay_match_query& query : {query_for(metric, 0), query_for_best(metric, 1)}) {
      EXPECT_THAT(find_matches(stream, left, right, query), AreMatches({})) << describe(query);
      EXPECT_THAT(find_matches_within(stream, right, query), AreMatches({})) << describe(query);
    }
  }
}

TEST_P(GroupTest, AnEmptySetMayHaveKeys) {
  const uint64_t no_keys = 0;
  belay_string_set_options options = BELAY_STRING_SET_OPTIONS_INIT;
  options.groups = &no_keys;
  belay_string_set empty{};
  ASSERT_THAT(belay_string_set_create(stream, BELAY_UTF8, nullptr, 0, &options, &empty), Succeeds());
  const belay_string_set other = new_grouped_set(stream, {U"a"}, {0});
  const belay_match_query query = BELAY_MATCH_QUERY_INIT;
  EXPECT_THAT(find_matches(stream, empty, other, query), AreMatches({}));
  EXPECT_THAT(find_matches(stream, other, empty, query), AreMatches({}));
}

TEST_P(GroupTest, KeysPlayNoPartInMatricesOrPairedRows) {
  const Side left = side_of(some_of_each({5, 3, 8}, 30));
  const Side right = side_of(left.groups);
  const belay_string_set left_set = new_grouped_set(stream, left.texts, left.groups);
  const belay_string_set right_set = new_grouped_set(stream, right.texts, right.groups);
  EXPECT_EQ(download(left_set), left.texts);
  for (const belay_similarity metric : kSimilarities) {
    SCOPED_TRACE(similarity_name(metric));
    const Matrix expected = checked_scores(left.texts, right.texts, metric);
    EXPECT_THAT(similarity_matrix(stream, left_set, right_set, metric), Equals(expected));
    EXPECT_THAT(similarity_matrix(stream, new_set(stream, left.texts), right_set, metric), Equals(expected));
    EXPECT_THAT(paired_similarities(stream, left_set, right_set, metric),
                Equals(paired_similarities(stream, new_set(stream, left.texts), new_set(stream, right.texts), metric)));
  }
}

TEST_P(GroupTest, KeysOnOneSideAloneAreRefused) {
  const belay_string_set grouped = new_grouped_set(stream, {U"a"}, {0});
  const belay_string_set plain = new_set(stream, {U"a"});
  const belay_match_query query = BELAY_MATCH_QUERY_INIT;
  const belay_string string{"a", 1};
  const uint64_t key = 0;
  const ErrorMatcher refusal = FailsWith(BELAY_ERROR_ARGUMENT, "group");
  belay_match_list list{};
  belay_join join{};
  EXPECT_THAT(belay_find_matches(stream, grouped, plain, &query, &list), refusal);
  EXPECT_THAT(belay_find_matches(stream, plain, grouped, &query, &list), refusal);
  EXPECT_THAT(belay_join_create(stream, grouped, plain, &query, &join), refusal);
  EXPECT_THAT(belay_string_set_search(grouped, BELAY_UTF8, &string, 1, nullptr, &query, &list), refusal);
  EXPECT_THAT(belay_string_set_search(plain, BELAY_UTF8, &string, 1, &key, &query, &list), refusal);
}

}  // namespace
}  // namespace belay::test
