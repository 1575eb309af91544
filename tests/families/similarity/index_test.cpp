// Joins that are large and selective enough for an index. index_unit_test.cpp has the indexes themselves.
#include "support/string_test.h"

namespace belay::test {
namespace {

constexpr belay_similarity kOnePerIndex[] = {BELAY_SIMILARITY_LEVENSHTEIN, BELAY_SIMILARITY_TOKEN_JACCARD,
                                             BELAY_SIMILARITY_MONGE_ELKAN};

BELAY_DEVICE_SUITE(ScaleIndexTest, StringTest);

// A search for a few strings never repays an index, so it compares all pairs.
TEST_P(ScaleIndexTest, AJoinFindsWhatSearchesForAFewStringsDo) {
  Texts words = distinct_words(random, 1500);
  std::ranges::copy(relatives_of(random, kLetters, words), std::back_inserter(words));
  words.insert(words.end(), 300, U"de");
  const Texts texts = random_labels(random, words, 8000, 3);
  const belay_string_set set = new_set(stream, texts);
  for (const belay_similarity metric : kOnePerIndex) {
    for (const belay_match_query& query : {query_for(metric, 0.875), query_for_best(metric, 2, 0.8)}) {
      const Matches all = finish(new_join(stream, set, set, query));
      for (uint32_t first = 0; first < texts.size(); first += 499) {
        const uint32_t end = first + 12;
        Matches own;
        for (auto match = std::ranges::lower_bound(all, first, {}, &belay_match::left);
             match != all.end() && match->left < end; ++match) {
          own.push_back({match->left - first, match->right, match->score});
        }
        EXPECT_THAT(own, AreMatches(search(set, {texts.begin() + first, texts.begin() + end}, query)))
            << describe(query);
      }
    }
  }
}

// The equal strings come last, when tiles have grown large, and have more matches than one tile holds.
TEST_P(ScaleIndexTest, ARunOfEqualStringsMayOverflowATileOrTheLimit) {
  constexpr uint32_t kDistinct = 8000;
  constexpr uint32_t kCount = kDistinct + 1000;
  Texts texts = random_texts(random, kLetters, kDistinct, 17, 24);
  texts.resize(kCount, U"unknown");
  Matches expected;
  for (uint32_t left = kDistinct; left < kCount; ++left) {
    for (uint32_t right = left + 1; right < kCount; ++right) {
      expected.push_back({left, right, 1});
    }
  }
  const belay_stream tight = open_context({.memory_limit_bytes = 16 << 20}).stream;
  const belay_string_set set = new_set(tight, texts);
  for (const belay_similarity metric : kOnePerIndex) {
    EXPECT_THAT(finish(new_join_within(tight, set, query_for(metric, 0.9))), AreMatches(expected));
    const belay_match_query limited = query_for(metric, 0.9, expected.size() - 1);
    belay_match_list list{};
    EXPECT_THAT(belay_find_matches_within(tight, set, &limited, &list), FailsWith(BELAY_ERROR_LIMIT));
  }
}

}  // namespace
}  // namespace belay::test
