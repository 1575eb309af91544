// What the metrics mean, and the matrices that they are written to.
#include <string>

#include "support/placed_matrix.h"
#include "support/string_test.h"

namespace belay::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;

class SimilarityFixture : public StringTest {
 protected:
  double score_of(const Text& left, const Text& right, belay_similarity metric) {
    return similarity_matrix(stream, new_set(stream, {left}), new_set(stream, {right}), metric)(0, 0);
  }
};

BELAY_DEVICE_SUITE(SimilarityTest, SimilarityFixture);

TEST_P(SimilarityTest, RowsAreLeftStringsAndColumnsAreRightStrings) {
  const belay_string_set left = new_set(stream, {U"kitten", U""});
  const belay_string_set right = new_set(stream, {U"sitting", U"", U"kitten"});
  belay_matrix distances{};
  belay_matrix similarities{};
  ASSERT_THAT(belay_distances(stream, left, right, BELAY_DISTANCE_LEVENSHTEIN, &distances), Succeeds());
  ASSERT_THAT(belay_similarities(stream, left, right, BELAY_SIMILARITY_LEVENSHTEIN, &similarities), Succeeds());

  EXPECT_EQ(info_of(belay_view_of(distances)).type, BELAY_I32);
  EXPECT_THAT(download(belay_view_of(distances)), Equals(Matrix::from_rows({{3, 6, 0}, {7, 0, 6}})));
  EXPECT_EQ(info_of(belay_view_of(similarities)).type, BELAY_F32);
  EXPECT_THAT(download(belay_view_of(similarities)), IsNear(Matrix::from_rows({{4.0 / 7, 0, 1}, {0, 1, 0}}), 1e-7));
}

TEST_P(SimilarityTest, TheDistancesDifferInWhatASwapOrASubstitutionCosts) {
  const belay_string_set left = new_set(stream, {U"abc"});
  const belay_string_set right = new_set(stream, {U"bac", U"axc", U"ca", U"abc", U""});
  EXPECT_THAT(distance_matrix(stream, left, right, BELAY_DISTANCE_LEVENSHTEIN), Equals(row_of({2, 1, 3, 0, 3})));
  EXPECT_THAT(distance_matrix(stream, left, right, BELAY_DISTANCE_OSA), Equals(row_of({1, 1, 3, 0, 3})));
  EXPECT_THAT(distance_matrix(stream, left, right, BELAY_DISTANCE_INDEL), Equals(row_of({2, 2, 3, 0, 3})));
}

TEST_P(SimilarityTest, EveryPairOfShortStringsOverThreeLetters) {
  Texts texts = {U""};
  for (size_t parent = 0; texts[parent].size() < 4; ++parent) {
    for (const char32_t letter : kLetters.substr(0, 3)) {
      texts.push_back(texts[parent] + letter);
    }
  }
  expect_right_scores(texts, texts, {.both_ways = false});
}

// Some of these have a Jaro score of seven tenths exactly, where its rounding in double decides.
TEST_P(SimilarityTest, JaroWinklerRewardsPrefixesOfEveryLengthOnlyAboveSevenTenths) {
  Texts left;
  Texts right;
  for (size_t prefix = 0; prefix <= 6; ++prefix) {
    for (size_t rest = 0; rest <= 24; ++rest) {
      left.push_back(Text(kLetters.substr(0, prefix)) + Text(rest, U'x'));
      right.push_back(Text(kLetters.substr(0, prefix)) + Text(rest, U'y'));
    }
  }
  constexpr belay_similarity kMetrics[] = {BELAY_SIMILARITY_JARO_WINKLER, BELAY_SIMILARITY_MONGE_ELKAN_JARO_WINKLER};
  expect_right_scores(left, right, {.metrics = kMetrics, .both_ways = false, .threshold = 0.72});
}

TEST_P(SimilarityTest, JaccardCountsEachDistinctTokenOnceAndOnlyWhole) {
  constexpr belay_similarity kMetric = BELAY_SIMILARITY_TOKEN_JACCARD;
  EXPECT_EQ(score_of(U"a b b c", U"c  b d", kMetric), 0.5);
  EXPECT_EQ(score_of(U"cord cord", U"cord", kMetric), 1);
  EXPECT_EQ(score_of(U"cord", U"cords cor Cord", kMetric), 0);
}

TEST_P(SimilarityTest, MongeElkanAveragesBestTokensInBothDirections) {
  constexpr belay_similarity kMetric = BELAY_SIMILARITY_MONGE_ELKAN;
  EXPECT_EQ(score_of(U"spinal cord", U"  cord\tspinal ", kMetric), 1);
  EXPECT_NEAR(score_of(U"cord", U"chord xyz", kMetric), (0.8 + 0.8 / 2) / 2, 1e-6);
  // A token counts as often as it occurs.
  EXPECT_NEAR(score_of(U"a a a b", U"a", kMetric), (0.75 + 1) / 2, 1e-6);
}

TEST_P(SimilarityTest, ALabelWithNoTokensIsLikeOnlyAnotherSuch) {
  const belay_string_set set = new_set(stream, {U"", U" \t", U"x"});
  for (const belay_similarity metric : kTokenSimilarities) {
    EXPECT_THAT(similarity_matrix(stream, set, set, metric),
                Equals(Matrix::from_rows({{1, 1, 0}, {1, 1, 0}, {0, 0, 1}})))
        << similarity_name(metric);
  }
}

TEST_P(SimilarityTest, WholeSetsMayHaveNoTokensOrNoCodePoints) {
  expect_right_scores({U"", U" ", U"\n\n"}, {U"a b", U"", U"c"});
  expect_right_scores({U"", U""}, {U"a b", U" "});
  expect_right_scores({U"", U""}, {U""}, {.both_ways = false});
}

TEST_P(SimilarityTest, TokensAreSplitAtUnicodeWhiteSpaceAndNothingElse) {
  const Text white = U"\t\n\v\f\r \u0085\u00A0\u1680\u2000\u2005\u200A\u2028\u2029\u202F\u205F\u3000";
  const Text other = U"\0\b\x0E\x1C\x1F_-\u180E\u200B\u2060\uFEFF"s;
  Texts labels;
  for (const char32_t separator : white + other) {
    labels.push_back(U"ab"s + separator + U"cd");
  }
  const Matrix scores =
      similarity_matrix(stream, new_set(stream, labels), new_set(stream, {U"cd ab"}), BELAY_SIMILARITY_MONGE_ELKAN);
  for (size_t i = 0; i < labels.size(); ++i) {
    EXPECT_NEAR(scores(i, 0), i < white.size() ? 1 : 0.4, 1e-6) << "code point " << uint32_t{labels[i][2]};
  }
}

TEST_P(SimilarityTest, TheUnitIsTheCodePoint) {
  const Texts texts = {U"\U0001F600",  U"\U0001F601", U"a\U0001F600b", U"ab",     U"a\0b"s,
                       U"\0"s,         U"\0\0\0"s,    {0xD83D},        {0xDE00},  {U'a', 0xD83D, U'b'},
                       U"\uF600",      U"\u00E9",     U"e\u0301",      U"\u0161", U"a",
                       U"\U0010FFFF ", U"\uFFFF",     U"\u00FF"};
  expect_right_scores(texts, texts, {.both_ways = false});
  EXPECT_THAT(
      distance_matrix(stream, new_utf8_set(stream, {"a\xF0\x9F\x98\x80"}), new_set(stream, {U"a\U0001F600", U"a"})),
      Equals(row_of({0, 1})));
}

TEST_P(SimilarityTest, ComparesStringsAsNormalised) {
  const belay_string_set left = new_set(stream, {U"Upper_Lip", U"?!"}, BELAY_NORMALIZE_WORDS);
  const belay_string_set right = new_set(stream, {U"upper  lip.", U"LIP, UPPER", U""}, BELAY_NORMALIZE_WORDS);
  EXPECT_THAT(distance_matrix(stream, left, right), Equals(Matrix::from_rows({{0, 8, 9}, {9, 9, 0}})));
  EXPECT_THAT(similarity_matrix(stream, left, right, BELAY_SIMILARITY_MONGE_ELKAN),
              Equals(Matrix::from_rows({{1, 1, 0}, {0, 0, 1}})));
}

TEST_P(SimilarityTest, ASetIsComparedWithItselfAndThenWithOthersOfOtherAlphabets) {
  const Texts texts = random_labels(random, random_texts(random, kLetters, 30, 1, 12), 50, 4);
  const belay_string_set reused = new_set(stream, texts);
  const Texts foreign = {U"\u03B1\u03B2 abc", U"0123 " + texts[0]};
  for (const belay_similarity metric : kSimilarities) {
    const Matrix expected = similarity_matrix(stream, new_set(stream, texts), new_set(stream, texts), metric);
    EXPECT_THAT(similarity_matrix(stream, reused, reused, metric), Equals(expected));
    EXPECT_THAT(similarity_matrix(stream, new_set(stream, foreign), reused, metric),
                Equals(similarity_matrix(stream, new_set(stream, foreign), new_set(stream, texts), metric)));
    EXPECT_THAT(similarity_matrix(stream, reused, new_set(stream, texts), metric), Equals(expected));
  }
}

TEST_P(SimilarityTest, EmptySetsGiveEmptyResults) {
  expect_right_scores({}, {U"a", U"b c"});
  expect_right_scores({}, {}, {.both_ways = false});
}

TEST_P(SimilarityTest, WritesDistancesToAnyViewOfAnyIntegerType) {
  const Texts left_texts = random_texts(random, kLetters.substr(0, 4), 37, 0, 127);
  const Texts right_texts = random_texts(random, kLetters.substr(0, 4), 70, 0, 127);
  const Matrix expected = reference_distances(BELAY_DISTANCE_LEVENSHTEIN, left_texts, right_texts);
  const belay_string_set left = new_set(stream, left_texts);
  const belay_string_set right = new_set(stream, right_texts);
  for (const belay_type type : kIntegerTypes) {
    for (const Placement& placement : kPlacements) {
      // The old values use every byte, which must all be overwritten.
      const PlacedMatrix target(stream, type, random.values(type, expected.rows(), expected.columns()), placement);
      ASSERT_THAT(belay_distances_into(stream, target.view(), left, right, BELAY_DISTANCE_LEVENSHTEIN), Succeeds());
      EXPECT_THAT(target.contents(), Equals(expected)) << name_of(type) << ", " << placement.name;
    }
  }
}

TEST_P(SimilarityTest, WritesEveryDistanceToANarrowTransposedSlice) {
  const Texts left = similar_labels(random, 37);
  const Texts right = similar_labels(random, 70);
  for (const belay_distance metric : kDistances) {
    const PlacedMatrix target(stream, BELAY_U8, random.values(BELAY_U8, left.size(), right.size()), kPlacements[3]);
    ASSERT_THAT(belay_distances_into(stream, target.view(), new_set(stream, left), new_set(stream, right), metric),
                Succeeds());
    EXPECT_THAT(target.contents(), Equals(reference_distances(metric, left, right))) << "distance " << metric;
  }
}

TEST_P(SimilarityTest, WritesSimilaritiesToAnyView) {
  const Texts words = random_texts(random, kLetters.substr(0, 6), 40, 0, 20);
  const belay_string_set left = new_set(stream, random_labels(random, words, 67, 5));
  const belay_string_set right = new_set(stream, random_labels(random, words, 35, 5));
  for (const belay_similarity metric : kSimilarities) {
    const Matrix expected = similarity_matrix(stream, left, right, metric);
    for (const Placement& placement : kPlacements) {
      const PlacedMatrix target(stream, BELAY_F32, Matrix(67, 35, kNaN), placement);
      ASSERT_THAT(belay_similarities_into(stream, target.view(), left, right, metric), Succeeds());
      EXPECT_THAT(target.contents(), Equals(expected)) << similarity_name(metric) << ", " << placement.name;
    }
  }
}

TEST_P(SimilarityTest, WritingToPartOfANewMatrixLeavesZerosAroundIt) {
  const belay_string_set set = new_set(stream, {U"ab", U"ac"});
  leave_nans_in_the_pool(stream, 2 * 3 * sizeof(float));
  const belay_view whole = new_matrix(stream, BELAY_F32, 2, 3);
  ASSERT_THAT(belay_similarities_into(stream, sliced(whole, {0, 2, 1, 2}), set, set, BELAY_SIMILARITY_LEVENSHTEIN),
              Succeeds());
  EXPECT_THAT(download(whole), Equals(Matrix::from_rows({{0, 1, 0.5}, {0, 0.5, 1}})));
}

TEST_P(SimilarityTest, AnIntegerTargetMustHoldTheLongestLengthOnEitherSide) {
  const belay_string_set short_set = new_set(stream, {U"b"});
  for (const auto& [type, largest] :
       {std::pair<belay_type, size_t>{BELAY_I8, 127}, {BELAY_U8, 255}, {BELAY_I16, 32'767}, {BELAY_U16, 65'535}}) {
    SCOPED_TRACE(name_of(type));
    const belay_view target = new_matrix(stream, type, 1, 1);
    const belay_string_set fits = new_set(stream, {Text(largest, U'a')});
    const belay_string_set too_long = new_set(stream, {Text(largest + 1, U'a')});
    const ErrorMatcher refusal =
        FailsWith(BELAY_ERROR_TYPE, AllOf(HasSubstr(name_of(type)), HasSubstr(std::to_string(largest + 1))));

    EXPECT_THAT(belay_distances_into(stream, target, fits, short_set, BELAY_DISTANCE_LEVENSHTEIN), Succeeds());
    EXPECT_THAT(belay_distances_into(stream, target, too_long, short_set, BELAY_DISTANCE_LEVENSHTEIN), refusal);
    EXPECT_THAT(belay_distances_into(stream, target, short_set, too_long, BELAY_DISTANCE_LEVENSHTEIN), refusal);
    EXPECT_THAT(download(target), Equals(row_of({static_cast<double>(largest)})));
  }
}

TEST_P(SimilarityTest, AnIntegerTargetForIndelMustHoldTheSumOfTheLongestLengths) {
  const belay_view target = new_matrix(stream, BELAY_U8, 1, 1);
  const belay_string_set left = new_set(stream, {Text(200, U'a')});
  EXPECT_THAT(belay_distances_into(stream, target, left, new_set(stream, {Text(55, U'b')}), BELAY_DISTANCE_INDEL),
              Succeeds());
  EXPECT_THAT(belay_distances_into(stream, target, left, new_set(stream, {Text(56, U'b')}), BELAY_DISTANCE_INDEL),
              FailsWith(BELAY_ERROR_TYPE, AllOf(HasSubstr("u8"), HasSubstr("256"))));
  EXPECT_THAT(download(target), Equals(row_of({255})));
}

TEST_P(SimilarityTest, PairedRowsMakeOneColumn) {
  const belay_string_set left = new_set(stream, {U"kitten", U"", U"ab"});
  const belay_string_set right = new_set(stream, {U"sitting", U"", U"ax"});
  belay_matrix distances{};
  belay_matrix similarities{};
  ASSERT_THAT(belay_paired_distances(stream, left, right, BELAY_DISTANCE_LEVENSHTEIN, &distances), Succeeds());
  ASSERT_THAT(belay_paired_similarities(stream, left, right, BELAY_SIMILARITY_LEVENSHTEIN, &similarities), Succeeds());

  EXPECT_EQ(info_of(belay_view_of(distances)).type, BELAY_I32);
  EXPECT_THAT(download(belay_view_of(distances)), Equals(row_of({3, 0, 1}).transposed()));
  EXPECT_EQ(info_of(belay_view_of(similarities)).type, BELAY_F32);
  EXPECT_THAT(download(belay_view_of(similarities)), Equals(row_of({4.0F / 7, 1, 0.5}).transposed()));
}

TEST_P(SimilarityTest, PairedRowsMayEachHaveLengthsOfTheirOwn) {
  constexpr size_t kLongest[] = {0, 8, 16, 32, 64, 128, 300};
  const auto any_length = [&] { return random.between(0, kLongest[random.between(0, std::size(kLongest) - 1)]); };
  const Text alphabet = U"abc \u00E9\u4E2D\U00020000";
  Texts left;
  Texts right;
  for (size_t row = 0; row < 1500; ++row) {
    left.push_back(random_text(random, alphabet, row % 700 == 1 ? 1100 : any_length()));
    right.push_back(row % 2 == 0 ? random_text(random, alphabet, any_length())
                                 : relative_of(random, alphabet, left[row]));
  }
  for (const belay_similarity metric : kSimilarities) {
    Matrix expected(left.size(), 1);
    for (size_t row = 0; row < left.size(); ++row) {
      expected(row, 0) = reference_score(metric, left[row], right[row]);
    }
    EXPECT_THAT(paired_similarities(stream, new_set(stream, left), new_set(stream, right), metric),
                IsNear(expected, tolerance_for(metric)))
        << similarity_name(metric);
  }
}

TEST_P(SimilarityTest, PairedRowsRefuseSetsOfDifferentSizes) {
  const belay_string_set left = new_set(stream, numerals(17));
  const belay_string_set right = new_set(stream, numerals(23));
  const ErrorMatcher refusal = FailsWith(BELAY_ERROR_SHAPE, AllOf(HasSubstr("17"), HasSubstr("23")));
  belay_matrix matrix{};
  EXPECT_THAT(belay_paired_distances(stream, left, right, BELAY_DISTANCE_OSA, &matrix), refusal);
  EXPECT_THAT(belay_paired_similarities(stream, left, right, BELAY_SIMILARITY_JARO, &matrix), refusal);
}

TEST_P(SimilarityTest, RefusesATargetOfAnotherTypeOrShape) {
  const belay_string_set left = new_set(stream, {U"a", U"b"});
  const belay_string_set right = new_set(stream, {U"a", U"b", U"c"});
  const auto distances_into = [&](belay_type type, size_t rows, size_t columns) {
    return belay_distances_into(stream, new_matrix(stream, type, rows, columns), left, right,
                                BELAY_DISTANCE_LEVENSHTEIN);
  };
  const auto similarities_into = [&](belay_type type, size_t rows, size_t columns) {
    return belay_similarities_into(stream, new_matrix(stream, type, rows, columns), left, right,
                                   BELAY_SIMILARITY_MONGE_ELKAN);
  };
  EXPECT_THAT(distances_into(BELAY_F32, 2, 3), FailsWith(BELAY_ERROR_TYPE, "f32"));
  EXPECT_THAT(distances_into(BELAY_I32, 3, 2), FailsWith(BELAY_ERROR_SHAPE, "3x2"));
  EXPECT_THAT(similarities_into(BELAY_I32, 2, 3), FailsWith(BELAY_ERROR_TYPE, "i32"));
  EXPECT_THAT(similarities_into(BELAY_F64, 2, 3), FailsWith(BELAY_ERROR_TYPE, "f64"));
  EXPECT_THAT(similarities_into(BELAY_F32, 2, 4), FailsWith(BELAY_ERROR_SHAPE, "2x4"));
}

TEST_P(SimilarityTest, RefusesADistanceForASimilarityAndTheReverse) {
  const belay_string_set set = new_set(stream, {U"a"});
  const belay_match_query query = query_for(BELAY_DISTANCE_LEVENSHTEIN, 0.5);
  belay_matrix matrix{};
  belay_match_list list{};
  EXPECT_THAT(belay_distances(stream, set, set, BELAY_SIMILARITY_LEVENSHTEIN, &matrix),
              FailsWith(BELAY_ERROR_ARGUMENT));
  EXPECT_THAT(belay_similarities(stream, set, set, BELAY_DISTANCE_LEVENSHTEIN, &matrix),
              FailsWith(BELAY_ERROR_ARGUMENT));
  EXPECT_THAT(belay_paired_distances(stream, set, set, BELAY_SIMILARITY_OSA, &matrix), FailsWith(BELAY_ERROR_ARGUMENT));
  EXPECT_THAT(belay_paired_similarities(stream, set, set, BELAY_DISTANCE_OSA, &matrix),
              FailsWith(BELAY_ERROR_ARGUMENT));
  EXPECT_THAT(belay_find_matches(stream, set, set, &query, &list), FailsWith(BELAY_ERROR_ARGUMENT));
}

TEST_P(SimilarityTest, RefusesSetsThatWereNormalisedDifferently) {
  const belay_string_set raw = new_set(stream, {U"a"});
  const belay_string_set words = new_set(stream, {U"a"}, BELAY_NORMALIZE_WORDS);
  const ErrorMatcher refusal = FailsWith(BELAY_ERROR_ARGUMENT, "normali");
  const belay_match_query query = BELAY_MATCH_QUERY_INIT;
  belay_matrix matrix{};
  belay_match_list list{};
  EXPECT_THAT(belay_distances(stream, raw, words, BELAY_DISTANCE_LEVENSHTEIN, &matrix), refusal);
  EXPECT_THAT(belay_similarities(stream, words, raw, BELAY_SIMILARITY_MONGE_ELKAN, &matrix), refusal);
  EXPECT_THAT(belay_distances_into(stream, new_matrix(stream, BELAY_I32, 1, 1), words, raw, BELAY_DISTANCE_LEVENSHTEIN),
              refusal);
  EXPECT_THAT(
      belay_similarities_into(stream, new_matrix(stream, BELAY_F32, 1, 1), raw, words, BELAY_SIMILARITY_LEVENSHTEIN),
      refusal);
  EXPECT_THAT(belay_paired_distances(stream, raw, words, BELAY_DISTANCE_INDEL, &matrix), refusal);
  EXPECT_THAT(belay_paired_similarities(stream, raw, words, BELAY_SIMILARITY_JARO, &matrix), refusal);
  EXPECT_THAT(belay_find_matches(stream, raw, words, &query, &list), refusal);
  belay_join join{};
  EXPECT_THAT(belay_join_create(stream, raw, words, &query, &join), refusal);

  const belay_string_set plain = new_set(stream, {U"a"}, BELAY_NORMALIZE_WORDS | BELAY_NORMALIZE_DROP_ACCENTS);
  EXPECT_THAT(belay_find_matches(stream, plain, words, &query, &list),
              FailsWith(BELAY_ERROR_ARGUMENT, AllOf(HasSubstr("'drop accents, words'"), HasSubstr("'words'"))));
}

TEST_P(SimilarityTest, APairsScoreDependsOnNeitherItsCompanyNorTheThreadCount) {
  const Texts words = random_texts(random, kLetters.substr(0, 8), 500, 1, 14);
  const Texts left = random_labels(random, words, 200, 12);
  const Texts right = random_labels(random, words, 150, 12);
  const Texts few_left(left.begin() + 100, left.begin() + 103);
  const Texts few_right(right.begin() + 50, right.begin() + 55);
  for (const belay_similarity metric : kSimilarities) {
    SCOPED_TRACE(similarity_name(metric));
    const Matrix all = similarity_matrix(stream, new_set(stream, left), new_set(stream, right), metric);
    EXPECT_THAT(similarity_matrix(stream, new_set(stream, few_left), new_set(stream, few_right), metric),
                Equals(all.sliced({100, 3, 50, 5})));
    for (const uint64_t threads : {1U, 7U}) {
      const belay_stream on = open_context({.cpu_threads = threads}).stream;
      EXPECT_THAT(similarity_matrix(on, new_set(on, left), new_set(on, right), metric), Equals(all));
      const belay_match_query query = query_for_best(metric, 4, 0.3);
      EXPECT_THAT(find_matches(on, new_set(on, left), new_set(on, right), query),
                  AreMatches(matches_among(pairs_of(all), query)));
    }
  }
}

}  // namespace
}  // namespace belay::test
