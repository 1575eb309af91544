// How much matching asks of the driver. The fake runs no string kernel, so nothing here ever matches.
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

}  // namespace
}  // namespace belay::test
