// Searching a prepared set, as a service does. Searches that threads make at once with equal queries share a pass.
#include <atomic>
#include <string>

#include "support/concurrency.h"
#include "support/string_test.h"

namespace belay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr size_t kThreads = 12;
constexpr size_t kRounds = 25;

class SearchFixture : public StringTest {
 public:
  // What searching for wanted[first, first + count) must find.
  Matches expected_for(const Matrix& scores, size_t first, size_t count, const belay_match_query& query) const {
    return matches_among(pairs_of(scores.sliced({first, count, 0, texts.size()})), query);
  }

  Matches search_for(belay_string_set set, size_t first, size_t count, const belay_match_query& query) const {
    const auto begin = wanted.begin() + static_cast<ptrdiff_t>(first);
    return search(set, {begin, begin + static_cast<ptrdiff_t>(count)}, query);
  }

  const Texts texts = similar_labels(random, 400);
  const Texts wanted = relatives_of(random, U"aeloxyz\u0436", similar_labels(random, 40));
};

BELAY_DEVICE_SUITE(SearchTest, SearchFixture);

TEST_P(SearchTest, FindsWhatTheMatrixShowsForOneStringOrMany) {
  const belay_string_set set = new_set(stream, texts);
  for (const belay_similarity metric : kSimilarities) {
    const Matrix scores = checked_scores(wanted, texts, metric);
    for (const belay_match_query& query :
         {query_for(metric, 0.5), query_for_best(metric, 5), query_for_best(metric, 2, 0.7)}) {
      SCOPED_TRACE(describe(query));
      EXPECT_THAT(search(set, wanted, query), AreMatches(expected_for(scores, 0, wanted.size(), query)));
      for (size_t index = 10; index < 15; ++index) {
        EXPECT_THAT(search_for(set, index, 1, query), AreMatches(expected_for(scores, index, 1, query)));
      }
    }
  }
}

TEST_P(SearchTest, NormalisesItsStringsAsTheSetWasInEitherEncoding) {
  const belay_string_set set =
      new_set(stream, {U"heart", U"Meniere_disease"},
              BELAY_NORMALIZE_SPLIT_CAMEL_CASE | BELAY_NORMALIZE_DROP_ACCENTS | BELAY_NORMALIZE_WORDS);
  const belay_match_query query = query_for(BELAY_SIMILARITY_LEVENSHTEIN, 1);
  const Text given = U"M\u00E9ni\u00E8reDisease!";
  EXPECT_THAT(search(set, {given}, query), AreMatches({{0, 1, 1}}));

  const std::string bytes = to_utf8(given);
  const belay_string string{bytes.data(), bytes.size()};
  belay_match_list list{};
  ASSERT_THAT(belay_string_set_search(set, BELAY_UTF8, &string, 1, nullptr, &query, &list), Succeeds());
  EXPECT_THAT(download(list), AreMatches({{0, 1, 1}}));
}

TEST_P(SearchTest, FindsNothingForNoStringsOrInAnEmptySet) {
  for (const belay_similarity metric : kSimilarities) {
    const belay_match_query query = query_for_best(metric, 1);
    belay_match_list list{};
    ASSERT_THAT(belay_string_set_search(new_set(stream, {U"a"}), BELAY_UTF8, nullptr, 0, nullptr, &query, &list),
                Succeeds());
    EXPECT_THAT(download(list), AreMatches({}));
    EXPECT_THAT(search(new_set(stream, {}), {U"a", U""}, query), AreMatches({}));
  }
}

TEST_P(SearchTest, NeedsNoStreamAndKeepsMemoryFlat) {
  const belay_stream doomed = new_stream(context);
  const belay_string_set set = new_set(doomed, texts);
  check(belay_stream_destroy(doomed));
  const auto search_all = [&] {
    for (const belay_similarity metric : kSimilarities) {
      for (size_t index = 0; index < 10; ++index) {
        EXPECT_EQ(search_for(set, index, 1, query_for_best(metric, 3)).size(), 3U);
      }
    }
    return settled_memory_stats(context).used_bytes;
  };
  const uint64_t used = search_all();
  EXPECT_EQ(search_all(), used);
  check(belay_string_set_destroy(set));
  EXPECT_EQ(settled_memory_stats(context).used_bytes, 0U);
}

TEST_P(SearchTest, ThreadsEachGetTheirOwnMatches) {
  const belay_string_set set = new_set(stream, texts);
  for (const belay_similarity metric : kSimilarities) {
    const Matrix scores = similarity_matrix(stream, new_set(stream, wanted), new_set(stream, texts), metric);
    const belay_match_query query = query_for_best(metric, 5);
    run_on_threads(kThreads, [&](size_t thread) {
      Random own(thread);
      for (size_t round = 0; round < kRounds; ++round) {
        const size_t count = thread % 2 == 0 ? 1 : own.between(0, 5);
        const size_t first = own.between(0, wanted.size() - count);
        ASSERT_THAT(search_for(set, first, count, query), AreMatches(expected_for(scores, first, count, query)))
            << describe(query);
      }
    });
  }
}

TEST_P(SearchTest, QueriesThatDifferInAnyOneWayAreKeptApart) {
  const belay_string_set set = new_set(stream, texts);
  const belay_match_query queries[] = {
      query_for_best(BELAY_SIMILARITY_LEVENSHTEIN, 9, 0.4), query_for_best(BELAY_SIMILARITY_LEVENSHTEIN, 9, 0.7),
      query_for_best(BELAY_SIMILARITY_LEVENSHTEIN, 2, 0.4), query_for_best(BELAY_SIMILARITY_INDEL, 9, 0.4)};
  run_on_threads(kThreads, [&](size_t thread) {
    const belay_match_query& query = queries[thread % std::size(queries)];
    const Matrix scores = similarity_matrix(stream, new_set(stream, wanted), set, query.metric);
    for (size_t index = 0; index < wanted.size(); ++index) {
      ASSERT_THAT(search_for(set, index, 1, query), AreMatches(expected_for(scores, index, 1, query)))
          << describe(query);
    }
  });
}

TEST_P(SearchTest, ThreadsKeepTheirOwnGroupKeys) {
  Groups keys(texts.size());
  for (size_t index = 0; index < keys.size(); ++index) {
    keys[index] = index % kThreads;
  }
  const belay_string_set set = new_grouped_set(stream, texts, keys);
  const Matrix scores = checked_scores({U"lung", U"cord"}, texts, BELAY_SIMILARITY_LEVENSHTEIN);
  const belay_match_query query = query_for_best(BELAY_SIMILARITY_LEVENSHTEIN, 2);
  run_on_threads(kThreads, [&](size_t thread) {
    const Groups own = {thread, kThreads - thread};
    const Matches expected = matches_among(pairs_of(scores, own, keys), query);
    for (size_t round = 0; round < kRounds; ++round) {
      ASSERT_THAT(search(set, {U"lung", U"cord"}, query, own), AreMatches(expected));
    }
  });
}

TEST_P(SearchTest, OneCallersBadStringIsNamedAndTouchesNoOther) {
  const belay_string_set set = new_set(stream, texts);
  const Matrix scores = checked_scores(wanted, texts, BELAY_SIMILARITY_LEVENSHTEIN);
  const belay_match_query query = query_for_best(BELAY_SIMILARITY_LEVENSHTEIN, 5);
  run_on_threads(kThreads, [&](size_t thread) {
    const bool null = thread % 2 == 0;
    const belay_string bad[] = {{"a", 1}, {"b", 1}, {null ? nullptr : "\xC3(", 2}};
    for (size_t round = 0; round < kRounds; ++round) {
      belay_match_list list{};
      if (thread % 3 == 0) {
        ASSERT_THAT(belay_string_set_search(set, BELAY_UTF8, bad, 3, nullptr, &query, &list),
                    FailsWith(BELAY_ERROR_ARGUMENT, AllOf(HasSubstr("string 2"), HasSubstr(null ? "NULL" : "UTF-8"))));
      } else {
        ASSERT_THAT(search_for(set, round, 1, query), AreMatches(expected_for(scores, round, 1, query)));
      }
    }
  });
}

// Every caller that succeeds is exactly at the limit, so any two together are past it.
TEST_P(SearchTest, TheLimitHoldsForEachCallerAlone) {
  Texts crowded(5000, U"common");
  crowded.insert(crowded.end(), 2, U"rare");
  const belay_string_set set = new_set(stream, crowded);
  const belay_match_query query = query_for(BELAY_SIMILARITY_LEVENSHTEIN, 0.9, 2);
  const belay_string common{"common", 6};
  run_on_threads(kThreads, [&](size_t thread) {
    for (size_t round = 0; round < 4 * kRounds; ++round) {
      belay_match_list list{};
      if (thread % 4 == 0) {
        ASSERT_THAT(belay_string_set_search(set, BELAY_UTF8, &common, 1, nullptr, &query, &list),
                    FailsWith(BELAY_ERROR_LIMIT));
      } else {
        ASSERT_THAT(search(set, {U"rare"}, query), AreMatches({{0, 5000, 1}, {0, 5001, 1}}));
      }
    }
  });
}

TEST_P(SearchTest, ASetThatIsDestroyedMeanwhileGivesRightMatchesOrAClosedHandle) {
  const belay_string_set set = new_set(stream, {U"heart", U"lung"});
  const belay_match_query query = query_for_best(BELAY_SIMILARITY_MONGE_ELKAN, 1);
  const belay_string lung{"lung", 4};
  std::atomic<size_t> answered = 0;
  run_on_threads(kThreads, [&](size_t) {
    belay_match_list list{};
    while (succeeds_unless(BELAY_ERROR_HANDLE,
                           belay_string_set_search(set, BELAY_UTF8, &lung, 1, nullptr, &query, &list))) {
      EXPECT_THAT(download_and_destroy(list), AreMatches({{0, 1, 1}}));
      if (++answered == kThreads * kRounds) {
        check(belay_string_set_destroy(set));
      }
    }
  });
  EXPECT_GE(answered, kThreads * kRounds);
  EXPECT_EQ(settled_memory_stats(context).used_bytes, 0U);
}

}  // namespace
}  // namespace belay::test
