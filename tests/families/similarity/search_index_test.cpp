#include <atomic>
#include <map>

#include "support/concurrency.h"
#include "support/string_test.h"

namespace belay::test {
namespace {

constexpr belay_similarity kEditSimilarity = BELAY_SIMILARITY_LEVENSHTEIN;

bool remove_from(belay_search_index index, uint64_t id) {
  bool removed = false;
  check(belay_search_index_remove(index, id, &removed));
  return removed;
}

// What a search must find among strings with these ids.
Matches expected_hits(const std::map<uint64_t, Text>& strings, const Text& wanted, const belay_match_query& query) {
  Matrix scores(1, strings.empty() ? 0 : strings.rbegin()->first + 1, -1.0);
  for (const auto& [id, text] : strings) {
    scores(0, id) = reference_score(query.metric, wanted, text);
  }
  return matches_among(pairs_of(scores), query);
}

BELAY_DEVICE_SUITE(SearchIndexTest, StringTest);
BELAY_DEVICE_SUITE(ScaleSearchIndexTest, StringTest);

TEST_P(SearchIndexTest, IdsCountUpAndAreNeverUsedAgain) {
  const belay_search_index index = new_search_index(stream, BELAY_NORMALIZE_WORDS);
  const belay_match_query equal = query_for(kEditSimilarity, 1);
  EXPECT_THAT(search(index, U"leeds", equal), AreMatches({}));
  EXPECT_EQ(add_to(index, {U"Leeds", U"York"}), 0U);
  EXPECT_EQ(add_to(index, {}), 2U);
  EXPECT_TRUE(remove_from(index, 1));
  EXPECT_FALSE(remove_from(index, 1));
  EXPECT_FALSE(remove_from(index, 2));
  EXPECT_EQ(add_to(index, {U"LEEDS!"}), 2U);
  EXPECT_EQ(size_of(index), 2U);
  EXPECT_THAT(search(index, U"leeds", equal), AreMatches({{0, 0, 1}, {0, 2, 1}}));
  EXPECT_THAT(search(index, U"york", equal), AreMatches({}));
}

TEST_P(SearchIndexTest, TheBestAreFoundBehindManyRemovedOnes) {
  const belay_search_index index = new_search_index(stream);
  Texts texts(30, U"abcd");
  texts.resize(400, U"zzzz");
  texts.emplace_back(U"abcx");
  add_to(index, texts);
  for (uint64_t id = 0; id < 30; ++id) {
    remove_from(index, id);
  }
  EXPECT_THAT(search(index, U"abcd", query_for_best(kEditSimilarity, 2)), AreMatches({{0, 400, 0.75F}, {0, 30, 0}}));
  EXPECT_THAT(search(index, U"abcd", query_for(kEditSimilarity, 0.5, 1)), AreMatches({{0, 400, 0.75F}}));
  EXPECT_THAT(
      [&] { search(index, U"abcd", query_for(kEditSimilarity, 0, 10)); },
      testing::ThrowsMessage<std::exception>(testing::HasSubstr("pairs match, which is more than the limit of 10;")));
}

TEST_P(SearchIndexTest, RefusesWhatItCannotDoAndStaysAsItWas) {
  const belay_search_index index = new_search_index(stream);
  const auto refusal_of = [&](const belay_match_query& query) {
    belay_hit_list hits{};
    return belay_search_index_search(index, BELAY_UTF8, {"a", 1}, &query, &hits);
  };
  EXPECT_THAT(refusal_of(query_for(BELAY_SIMILARITY_NGRAM_COSINE, 0)),
              FailsWith(BELAY_ERROR_ARGUMENT, "n-gram cosine"));
  EXPECT_THAT(refusal_of(query_for(kEditSimilarity, 2)), FailsWith(BELAY_ERROR_ARGUMENT, "the threshold is 2"));

  const belay_string strings[] = {{"ok", 2}, {"\xFF", 1}};
  uint64_t first = 0;
  EXPECT_THAT(belay_search_index_add(index, BELAY_UTF8, strings, 2, &first),
              FailsWith(BELAY_ERROR_ARGUMENT, "string 1"));
  EXPECT_EQ(add_to(index, {U"a", U"a"}), 0U);
  EXPECT_THAT(refusal_of(query_for(kEditSimilarity, 0, 1)), FailsWith(BELAY_ERROR_LIMIT, "the limit of 1"));
}

TEST_P(ScaleSearchIndexTest, FindsWhatAPlainListDoesAfterAnyChanges) {
  const Texts originals = random_labels(random, distinct_words(random, 60), 300, 3);
  const auto any_text = [&] { return relative_of(random, kLetters, originals[random.between(0, 299)]); };
  const belay_search_index index = new_search_index(stream);
  std::map<uint64_t, Text> strings;
  uint64_t next_id = 0;
  for (size_t turn = 0; turn < 60; ++turn) {
    Texts added(turn % 20 == 0 ? 1500 : random.between(1, 60));
    std::ranges::generate(added, any_text);
    ASSERT_EQ(add_to(index, added), next_id);
    for (const Text& text : added) {
      strings[next_id++] = text;
    }
    for (size_t removal = 0; removal < 80; ++removal) {
      const uint64_t id = random.between(removal % 2 == 0 ? 0 : next_id - 100, next_id);
      ASSERT_EQ(remove_from(index, id), strings.erase(id) == 1);
    }
    ASSERT_EQ(size_of(index), strings.size());
    const Text wanted = any_text();
    for (const belay_match_query& query : {query_for(kEditSimilarity, 0.7), query_for_best(BELAY_SIMILARITY_JARO, 4),
                                           query_for_best(BELAY_SIMILARITY_TOKEN_JACCARD, 3, 0.3)}) {
      ASSERT_THAT(search(index, wanted, query), AreMatches(expected_hits(strings, wanted, query))) << describe(query);
    }
  }
}

TEST_P(ScaleSearchIndexTest, RemovedStringsTakeNoPlaceAmongTheBestUnderAnyMetric) {
  const Text wanted = U"north ridge hut";
  Texts texts = random_labels(random, distinct_words(random, 500), 3000, 3);
  for (size_t id = 0; id < 300; ++id) {
    texts[id] = id % 3 == 0 ? wanted : wanted + U' ' + texts[id].substr(0, 1 + id % 2);
  }
  const belay_search_index index = new_search_index(stream);
  add_to(index, texts);
  std::map<uint64_t, Text> strings;
  for (uint64_t id = 0; id < texts.size(); ++id) {
    if (id < 297 && id != 150) {
      remove_from(index, id);
    } else {
      strings[id] = texts[id];
    }
  }
  for (const belay_match_query& query :
       {query_for_best(kEditSimilarity, 3), query_for_best(kEditSimilarity, 40),
        query_for_best(kEditSimilarity, 3, 0.8), query_for(kEditSimilarity, 0.8, 4),
        query_for_best(BELAY_SIMILARITY_JARO, 3), query_for_best(BELAY_SIMILARITY_TOKEN_JACCARD, 3),
        query_for_best(BELAY_SIMILARITY_TOKEN_JACCARD, 6), query_for_best(BELAY_SIMILARITY_MONGE_ELKAN, 3, 0.8)}) {
    EXPECT_THAT(search(index, wanted, query), AreMatches(expected_hits(strings, wanted, query))) << describe(query);
  }
}

TEST_P(ScaleSearchIndexTest, MemoryFollowsTheStringsThatAreLeft) {
  const belay_search_index index = new_search_index(stream);
  const Texts texts = random_texts(random, kLetters, 2000, 10, 20);
  add_to(index, texts);
  const uint64_t full = settled_memory_stats(context).used_bytes;
  for (uint64_t id = 0; id < 3 * texts.size(); ++id) {
    add_to(index, {texts[id % texts.size()]});
    remove_from(index, id);
  }
  const belay_memory_stats stats = settled_memory_stats(context);
  EXPECT_LE(stats.used_bytes, full * 3 / 2);
  EXPECT_LE(stats.allocations, 4U);
}

// The writer adds each copy before it removes the last, so at any one moment there are one or two, with ids in a row.
TEST_P(ScaleSearchIndexTest, ThreadsThatSearchSeeOneMomentOfTheChanges) {
  const belay_search_index index = new_search_index(stream);
  add_to(index, random_texts(random, kLetters, 1000, 10, 20));
  uint64_t last = add_to(index, {U"wanted"});
  std::atomic<bool> is_done = false;
  run_on_threads(3, [&](size_t thread) {
    if (thread == 0) {
      for (uint64_t id = 0; id < 400; ++id) {
        EXPECT_TRUE(remove_from(index, std::exchange(last, add_to(index, {U"wanted"}))));
        EXPECT_TRUE(remove_from(index, id));
      }
      is_done = true;
    }
    do {
      const Matches hits = search(index, U"wanted", query_for(kEditSimilarity, 1));
      ASSERT_TRUE(hits.size() == 1 || (hits.size() == 2 && hits[0].right + 1 == hits[1].right)) << hits.size();
    } while (!is_done);
  });
}

}  // namespace
}  // namespace belay::test
