// The library is tested against the references, so they are tested against answers that can be worked out on paper.
#include <gtest/gtest.h>

#include "reference/strings.h"

namespace belay::reference {
namespace {

TEST(StringReferenceTest, CountsEdits) {
  EXPECT_EQ(levenshtein_distance(U"kitten", U"sitting"), 3U);
  EXPECT_EQ(levenshtein_distance(U"flaw", U"lawn"), 2U);
  EXPECT_EQ(levenshtein_distance(U"ab", U"ba"), 2U);
  EXPECT_EQ(osa_distance(U"ab", U"ba"), 1U);
  EXPECT_EQ(osa_distance(U"ca", U"abc"), 3U) << "nothing may be inserted between swapped symbols";
  EXPECT_EQ(indel_distance(U"kitten", U"sitting"), 5U);
  for (const Distance distance : {levenshtein_distance, osa_distance, indel_distance}) {
    EXPECT_EQ(distance(U"", U"abc"), 3U);
    EXPECT_EQ(distance(U"abc", U""), 3U);
  }
}

TEST(StringReferenceTest, ScalesEditsByTheMostThatTheLengthsAllow) {
  EXPECT_EQ(levenshtein_similarity(U"kitten", U"sitting"), 4.0F / 7);
  EXPECT_EQ(osa_similarity(U"abcd", U"acbd"), 0.75F);
  EXPECT_EQ(indel_similarity(U"kitten", U"sitting"), 8.0F / 13);
}

TEST(StringReferenceTest, ScoresEmptyStringsAsEqual) {
  for (const Similarity similarity : {levenshtein_similarity, osa_similarity, indel_similarity, jaro, jaro_winkler,
                                      token_jaccard, monge_elkan, monge_elkan_jaro_winkler}) {
    EXPECT_EQ(similarity(U"", U""), 1);
    EXPECT_EQ(similarity(U"", U"a"), 0);
    EXPECT_EQ(similarity(U"a", U"a"), 1);
  }
}

TEST(StringReferenceTest, MatchesSymbolsWithinReachAndHalvesTranspositionsDownwards) {
  EXPECT_FLOAT_EQ(jaro(U"MARTHA", U"MARHTA"), (1 + 1 + 5.0F / 6) / 3);
  EXPECT_FLOAT_EQ(jaro(U"DIXON", U"DICKSONX"), (4.0F / 5 + 4.0F / 8 + 1) / 3) << "the X is out of reach";
  EXPECT_FLOAT_EQ(jaro(U"abcdef", U"bcadef"), (1 + 1 + 5.0F / 6) / 3) << "three are out of order";
  EXPECT_EQ(jaro(U"ab", U"ba"), 0);
}

TEST(StringReferenceTest, RewardsUpToFourSymbolsOfPrefixAboveSevenTenths) {
  EXPECT_FLOAT_EQ(jaro_winkler(U"MARTHA", U"MARHTA"), 17.0F / 18 + 0.3F / 18);
  EXPECT_FLOAT_EQ(jaro_winkler(U"abcdefgx", U"abcdefgy"), 11.0F / 12 + 0.4F / 12);
  EXPECT_FLOAT_EQ(jaro_winkler(U"abxx", U"abyy"), 2.0F / 3);
}

TEST(StringReferenceTest, CountsEachDistinctTokenOnce) { EXPECT_EQ(token_jaccard(U"a b b c", U"c  b d"), 0.5F); }

TEST(StringReferenceTest, AveragesBestTokensInBothDirections) {
  EXPECT_EQ(monge_elkan(U"spinal cord", U" cord\tspinal "), 1);
  EXPECT_FLOAT_EQ(monge_elkan(U"cord", U"chord xyz"), (0.8F + (0.8F + 0) / 2) / 2);
  EXPECT_FLOAT_EQ(monge_elkan_jaro_winkler(U"MARTHA", U"MARHTA xyz"), 0.75F * jaro_winkler(U"MARTHA", U"MARHTA"));
  EXPECT_EQ(monge_elkan(U" ", U""), 1);
  EXPECT_EQ(monge_elkan(U" ", U"a"), 0);
}

}  // namespace
}  // namespace belay::reference
