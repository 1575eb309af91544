// Joins: matching taken a batch at a time. Those that take many tiles to finish are in scale_test.cpp.
#include <atomic>
#include <thread>

#include "support/concurrency.h"
#include "support/string_test.h"

namespace belay::test {
namespace {

#ifdef __SANITIZE_THREAD__
constexpr size_t kEndlessOnCpu = 20'000;  // With more, one batch takes ThreadSanitizer many seconds.
#else
constexpr size_t kEndlessOnCpu = 200'000;
#endif

class JoinFixture : public StringTest {
 protected:
  // Far more work than any test here waits for: of strings this alike in length and letters, no pair can be pruned.
  belay_join new_endless_join(belay_stream on) {
    const belay_string_set set =
        new_set(on, random_texts(random, U"abcd", on_gpu() ? 1'000'000 : kEndlessOnCpu, 30, 32));
    const belay_join join = new_join(on, set, set, query_for(BELAY_SIMILARITY_LEVENSHTEIN, 0.8));
    check(belay_string_set_destroy(set));
    return join;
  }
};

BELAY_DEVICE_SUITE(JoinTest, JoinFixture);

TEST_P(JoinTest, BatchesEndToEndAreWhatOneCallFinds) {
  const Texts left_texts = similar_labels(random, 120);
  const Texts right_texts = similar_labels(random, 90);
  for (const bool grouped : {false, true}) {
    const auto set_of = [&](const Texts& texts) {
      Groups groups(grouped ? texts.size() : 0);
      for (uint64_t& key : groups) {
        key = random.between(0, 4);
      }
      return new_grouped_set(stream, texts, groups);
    };
    const belay_string_set left = set_of(left_texts);
    const belay_string_set right = set_of(right_texts);
    for (const belay_similarity metric : kSimilarities) {
      for (const belay_match_query& query : {query_for(metric, 0.5), query_for_best(metric, 3)}) {
        SCOPED_TRACE(describe(query) + (grouped ? ", in groups" : ""));
        EXPECT_THAT(finish(new_join(stream, left, right, query)), AreMatches(find_matches(stream, left, right, query)));
        EXPECT_THAT(finish(new_join_within(stream, left, query)), AreMatches(find_matches_within(stream, left, query)));
      }
    }
  }
}

TEST_P(JoinTest, ProgressStartsAtNothingAndEndsAtEverything) {
  const belay_join join = new_join(stream, new_set(stream, numerals(30)), new_set(stream, numerals(20)),
                                   query_for(BELAY_SIMILARITY_LEVENSHTEIN, 1));
  const auto counts = [&] {
    const belay_join_progress progress = progress_of(join);
    return std::vector{progress.strings, progress.strings_done, progress.matches};
  };
  EXPECT_EQ(counts(), (std::vector<uint64_t>{30, 0, 0}));
  finish(join);
  EXPECT_THAT(next_batch(join), AreMatches({}));
  EXPECT_EQ(counts(), (std::vector<uint64_t>{30, 30, 20}));
}

TEST_P(JoinTest, EndsWithNoMatchesIfASideIsEmpty) {
  const belay_string_set empty = new_set(stream, {});
  const belay_string_set some = new_set(stream, {U"a", U""});
  for (const belay_similarity metric : kSimilarities) {
    for (const belay_match_query& query : {query_for(metric, 0), query_for_best(metric, 1)}) {
      EXPECT_THAT(finish(new_join(stream, empty, some, query)), AreMatches({}));
      EXPECT_THAT(finish(new_join(stream, some, empty, query)), AreMatches({}));
      EXPECT_THAT(finish(new_join_within(stream, empty, query)), AreMatches({}));
    }
  }
}

TEST_P(JoinTest, OutlivesItsSetsItsStreamAndItsQueryAndIsOutlivedByItsBatches) {
  const belay_stream doomed = new_stream(context);
  const belay_string_set left = new_set(doomed, {U"left lung"});
  const belay_string_set right = new_set(doomed, {U"heart", U"lung left"});
  belay_match_query query = query_for(BELAY_SIMILARITY_MONGE_ELKAN, 0.9);
  const belay_join join = new_join(doomed, left, right, query);
  query = query_for(BELAY_SIMILARITY_JARO, 0);
  check(belay_string_set_destroy(left));
  check(belay_string_set_destroy(right));
  check(belay_stream_destroy(doomed));

  belay_match_list batch{};
  while (progress_of(join).strings_done == 0) {
    ASSERT_THAT(belay_join_next(join, &batch), Succeeds());
  }
  check(belay_join_destroy(join));
  EXPECT_THAT(download_and_destroy(batch), AreMatches({{0, 1, 1}}));
  EXPECT_EQ(settled_memory_stats(context).used_bytes, 0U);
}

TEST_P(JoinTest, MatchesPastTheLimitFailTheCallEveryTime) {
  const belay_string_set set = new_set(stream, numerals(300));
  EXPECT_EQ(finish(new_join(stream, set, set, query_for(BELAY_SIMILARITY_LEVENSHTEIN, 1, 300))).size(), 300U);

  const belay_join join = new_join(stream, set, set, query_for(BELAY_SIMILARITY_LEVENSHTEIN, 1, 299));
  belay_match_list batch{};
  while (succeeds_unless(BELAY_ERROR_LIMIT, belay_join_next(join, &batch))) {
    ASSERT_LT(progress_of(join).strings_done, 300U) << "it was cut short";
  }
  EXPECT_THAT(belay_join_next(join, &batch), FailsWith(BELAY_ERROR_LIMIT, "299"));
  EXPECT_LT(progress_of(join).strings_done, 300U);
}

// Each rise of the free memory lets a call get a little further, so calls fail at many different allocations.
TEST_P(JoinTest, ACallThatFailsLosesNothing) {
  constexpr uint64_t kLimit = 64 << 20;
  const Texts texts = similar_labels(random, 200);
  const belay_string_set unlimited = new_set(stream, texts);
  const OpenContext limited = open_context({.memory_limit_bytes = kLimit});
  size_t failures = 0;
  for (const belay_similarity metric : kSimilarities) {
    for (const belay_match_query& query : {query_for(metric, 0.5), query_for_best(metric, 2)}) {
      SCOPED_TRACE(describe(query));
      const belay_join join = new_join_within(limited.stream, new_set(limited.stream, texts), query);
      Matches matches;
      for (uint64_t room = 0; progress_of(join).strings_done < texts.size(); room = 2 * room + 256) {
        const uint64_t available = kLimit - settled_memory_stats(limited.context).used_bytes;
        ASSERT_LE(room, available);
        const belay_span hog = new_buffer(limited.stream, BELAY_U8, available - room);
        belay_match_list batch{};
        if (succeeds_unless(BELAY_ERROR_OUT_OF_MEMORY, belay_join_next(join, &batch))) {
          const Matches more = download_and_destroy(batch);
          matches.insert(matches.end(), more.begin(), more.end());
        } else {
          ++failures;
        }
        EXPECT_EQ(progress_of(join).matches, matches.size());
        destroy(hog);
      }
      EXPECT_THAT(matches, AreMatches(find_matches_within(stream, unlimited, query)));
      check(belay_join_destroy(join));
    }
  }
  EXPECT_GT(failures, 0U);
}

TEST_P(JoinTest, AdvancesOnlyWhenAskedAndFreesEverythingWhenDestroyedPartWay) {
  const belay_join join = new_endless_join(stream);
  check(belay_context_wait(context));
  EXPECT_EQ(progress_of(join).strings_done, 0U);

  const Matches batch = next_batch(join);
  const belay_join_progress progress = progress_of(join);
  EXPECT_LT(progress.strings_done, progress.strings);
  EXPECT_EQ(progress.matches, batch.size());
  // Every string matches at least itself.
  EXPECT_EQ(batch.empty() ? 0 : batch.back().left + 1, progress.strings_done);

  check(belay_context_wait(context));
  EXPECT_EQ(progress_of(join).strings_done, progress.strings_done);
  EXPECT_THAT(belay_join_destroy(join), Succeeds());
  EXPECT_EQ(settled_memory_stats(context).used_bytes, 0U);
}

TEST_P(JoinTest, IsWatchedAndThenCancelledFromAnotherThread) {
  const belay_join join = new_endless_join(stream);
  std::atomic<bool> taker_has_stopped = false;
  run_on_threads(2, [&](size_t thread) {
    if (thread == 0) {
      belay_match_list batch{};
      belay_error* error = nullptr;
      while ((error = belay_join_next(join, &batch)) == nullptr) {
        EXPECT_THAT(belay_match_list_destroy(batch), Succeeds());
      }
      taker_has_stopped = true;
      EXPECT_THAT(error, FailsWith(BELAY_ERROR_HANDLE));
    } else {
      while (progress_of(join).strings_done == 0 && !taker_has_stopped) {
        std::this_thread::yield();
      }
      EXPECT_THAT(belay_join_destroy(join), Succeeds());
    }
  });
  EXPECT_EQ(settled_memory_stats(context).used_bytes, 0U);
}

TEST_P(JoinTest, IsCancelledByClosingItsContext) {
  const OpenContext doomed = open_context();
  const belay_join join = new_endless_join(doomed.stream);
  next_batch(join);
  run_on_threads(2, [&](size_t thread) {
    if (thread == 0) {
      for (belay_match_list batch{}; succeeds_unless(BELAY_ERROR_HANDLE, belay_join_next(join, &batch));) {
      }
    } else {
      EXPECT_THAT(belay_context_destroy(doomed.context), Succeeds());
    }
  });
  belay_join_progress progress = BELAY_JOIN_PROGRESS_INIT;
  EXPECT_THAT(belay_join_get_progress(join, &progress), FailsWith(BELAY_ERROR_HANDLE));
}

TEST_P(JoinTest, ThreadsThatAskAtOnceGetDifferentBatches) {
  const belay_join join = new_endless_join(stream);
  std::vector<Matches> batches(3);
  run_on_threads(batches.size(), [&](size_t thread) { batches[thread] = next_batch(join); });

  std::vector<size_t> self_matches(progress_of(join).strings_done);
  for (const Matches& batch : batches) {
    for (const belay_match& match : batch) {
      self_matches.at(match.left) += match.left == match.right ? 1 : 0;
    }
  }
  EXPECT_FALSE(self_matches.empty());
  EXPECT_THAT(self_matches, testing::Each(1U));
}

}  // namespace
}  // namespace belay::test
