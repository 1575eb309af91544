// How much matching asks of the driver. The fake runs no string kernel, so only an index finds matches.
#include "backends/cuda/fixture.h"
#include "support/string_sets.h"

namespace belay::test {
namespace {

using SimilarityLaunchTest = FakeGpuTest;

TEST_F(SimilarityLaunchTest, ThousandsOfSmallGroupsTakeFewLaunchesAndCopies) {
  constexpr size_t kGroups = 5000;
  const Texts texts = random_labels(random, random_texts(random, kLetters, 100, 2, 3), 3 * kGroups, 2);
  Groups groups(texts.size());
  for (size_t index = 0; index < groups.size(); ++index) {
    groups[index] = index % kGroups;
  }
  const belay_string_set set = new_grouped_set(stream, texts, groups);
  for (const belay_similarity metric :
       {BELAY_SIMILARITY_LEVENSHTEIN, BELAY_SIMILARITY_TOKEN_JACCARD, BELAY_SIMILARITY_MONGE_ELKAN}) {
    SCOPED_TRACE(similarity_name(metric));
    take_calls();
    find_matches(stream, set, set, query_for(metric, 0.8));
    fake::Counts calls = take_calls();
    EXPECT_GE(calls["cuLaunchKernel"], 1);
    EXPECT_LE(calls["cuLaunchKernel"], 16);
    EXPECT_LE(calls["cuMemcpyAsync"], 64);
  }
}

TEST_F(SimilarityLaunchTest, OnlyALargeJoinOverTokensIsLeftToAnIndexOnTheHost) {
  reopen({.cpu_threads = 16});
  const auto matches_among = [&](size_t count, belay_similarity metric) {
    const belay_string_set set = new_set(stream, numerals(count));
    return find_matches(stream, set, set, query_for(metric, 0.99)).size();
  };
  EXPECT_EQ(matches_among(40'000, BELAY_SIMILARITY_MONGE_ELKAN), 40'000);
  EXPECT_EQ(matches_among(150'000, BELAY_SIMILARITY_TOKEN_JACCARD), 150'000);
  EXPECT_EQ(take_calls()["cuLaunchKernel"], 0);
  EXPECT_EQ(matches_among(40'000, BELAY_SIMILARITY_TOKEN_JACCARD), 0);
  EXPECT_EQ(matches_among(150'000, BELAY_SIMILARITY_LEVENSHTEIN), 0);
}

}  // namespace
}  // namespace belay::test
