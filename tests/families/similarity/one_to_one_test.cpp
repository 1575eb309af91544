// The greedy selection of matches, which needs no device.
#include "reference/matches.h"
#include "support/errors.h"
#include "support/string_sets.h"

namespace belay::test {
namespace {

Matches selected(Matches matches) {
  uint64_t kept = UINT64_MAX;
  check(belay_select_one_to_one(matches.data(), matches.size(), &kept));
  matches.resize(kept);
  return matches;
}

TEST(OneToOneTest, TakesTheBestScoreFirstEvenIfThatCostsAPair) {
  EXPECT_THAT(selected({{0, 0, 0.75}, {0, 1, 1}, {1, 1, 0.875}}), AreMatches({{0, 1, 1}}));
}

TEST(OneToOneTest, BreaksTiesByLeftThenRightIndexWhateverTheArraysOrder) {
  EXPECT_THAT(selected({{1, 0, 1}, {1, 2, 1}, {0, 1, 1}, {0, 0, 1}, {1, 1, 1}}), AreMatches({{0, 0, 1}, {1, 1, 1}}));
  EXPECT_THAT(selected({{1, 0, 0.0F}, {0, 0, -0.0F}}), AreMatches({{0, 0, 0}}));
}

TEST(OneToOneTest, OrdersTheSelectionByLeftIndexAndLeavesTheRestOfTheArray) {
  Matches matches = {{7, 1, 1}, {7, 2, 0.5}, {3, 1, 0.75}, {3, 4, 0.25}};
  uint64_t kept = 0;
  ASSERT_THAT(belay_select_one_to_one(matches.data(), matches.size(), &kept), Succeeds());
  EXPECT_EQ(kept, 2U);
  EXPECT_THAT(matches, AreMatches({{3, 4, 0.25}, {7, 1, 1}, {3, 1, 0.75}, {3, 4, 0.25}}));
}

TEST(OneToOneTest, TakesAnyIndexAndAnyScoreThatIsANumber) {
  EXPECT_THAT(selected({{UINT32_MAX, 0, -2}, {UINT32_MAX, UINT32_MAX, -1}, {0, UINT32_MAX, -3}, {5, 5, 80}}),
              AreMatches({{5, 5, 80}, {UINT32_MAX, UINT32_MAX, -1}}));
}

TEST(OneToOneTest, SelectsNothingFromNothing) {
  uint64_t kept = 1;
  ASSERT_THAT(belay_select_one_to_one(nullptr, 0, &kept), Succeeds());
  EXPECT_EQ(kept, 0U);
}

TEST(OneToOneTest, RefusesANaNScoreAndMovesNothing) {
  Matches matches = {{1, 1, 0.5}, {0, 0, 1}, {2, 2, static_cast<float>(kNaN)}};
  uint64_t kept = 77;
  EXPECT_THAT(belay_select_one_to_one(matches.data(), matches.size(), &kept), FailsWith(BELAY_ERROR_ARGUMENT, "NaN"));
  EXPECT_EQ(kept, 77U);
  matches.pop_back();
  EXPECT_THAT(matches, AreMatches({{1, 1, 0.5}, {0, 0, 1}}));
}

TEST(OneToOneTest, AgreesWithTheReferenceOnManyTiesAndRepeats) {
  Random random;
  Matches matches(20'000);
  std::vector<reference::Match> same;
  for (belay_match& match : matches) {
    match = {static_cast<uint32_t>(random.between(0, 900)), static_cast<uint32_t>(random.between(0, 700)),
             static_cast<float>(random.between(0, 20)) / 20};
    same.push_back({match.left, match.right, match.score});
  }
  Matches expected;
  for (const reference::Match& match : reference::select_one_to_one(same)) {
    expected.push_back({match.left, match.right, match.score});
  }
  EXPECT_THAT(selected(matches), AreMatches(expected));
}

}  // namespace
}  // namespace belay::test
