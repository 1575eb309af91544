// Matching within some edits, and ignoring blanks.
#include "reference/strings.h"
#include "support/string_test.h"

namespace belay::test {
namespace {

belay_match_query within_edits(belay_match_query query, uint32_t edits) {
  query.flags |= BELAY_MATCH_WITHIN_EDITS;
  query.max_edits = edits;
  return query;
}

belay_match_query ignoring_blanks(belay_match_query query) {
  query.flags |= BELAY_MATCH_IGNORE_BLANKS;
  return query;
}

// A score of -1 reaches no threshold.
Matrix without(Matrix scores, const std::function<bool(size_t, size_t)>& is_ruled_out) {
  for (size_t i = 0; i < scores.rows(); ++i) {
    for (size_t j = 0; j < scores.columns(); ++j) {
      scores(i, j) = is_ruled_out(i, j) ? -1 : scores(i, j);
    }
  }
  return scores;
}

BELAY_DEVICE_SUITE(QueryOptionTest, StringTest);

TEST_P(QueryOptionTest, WithinEditsKeepsExactlyThePairsThatAreThatClose) {
  Texts texts = random_texts(random, U"abc", 70, 0, 6);
  for (const size_t length : {16U, 32U, 64U, 128U}) {  // and so on both sides of each class's end
    Text text = random_text(random, kLetters, length - 1);
    for (int variant = 0; variant < 4; ++variant) {
      texts.push_back(text);
      text.insert(random.between(0, text.size()), 1, U'a');
      std::swap(text[3], text[4]);
    }
  }
  const belay_string_set set = new_set(stream, texts);
  for (size_t kind = 0; kind < std::size(kDistances); ++kind) {
    const belay_similarity metric = kSimilarities[kind];
    const Matrix distances = reference_distances(kDistances[kind], texts, texts);
    const Matrix all = similarity_matrix(stream, set, set, metric);
    for (const uint32_t edits : {0U, 1U, 3U, UINT32_MAX}) {
      const Matrix scores = without(all, [&](size_t i, size_t j) { return distances(i, j) > edits; });
      for (const belay_match_query& plain : {query_for(metric, 0), query_for_best(metric, 3, 0.5)}) {
        const belay_match_query query = within_edits(plain, edits);
        EXPECT_THAT(find_matches(stream, set, set, query), AreMatches(matches_among(pairs_of(scores), query)))
            << describe(query);
      }
    }
  }
}

TEST_P(QueryOptionTest, BlankStringsMatchNothingOnRequest) {
  Texts texts = similar_labels(random, 50);
  texts.insert(texts.begin() + 7, {U"", U" ", U"\t\u3000", U"  a", U"", U"@"});
  const auto is_blank = [&](size_t index) { return reference::tokens_of(texts[index]).empty(); };
  const belay_string_set set = new_set(stream, texts);
  for (const belay_similarity metric : kEverySimilarity) {
    const Matrix scores = without(similarity_matrix(stream, set, set, metric),
                                  [&](size_t i, size_t j) { return is_blank(i) || is_blank(j); });
    for (const belay_match_query& plain : {query_for(metric, 0), query_for_best(metric, 2)}) {
      const belay_match_query query = ignoring_blanks(plain);
      EXPECT_THAT(find_matches_within(stream, set, query), AreMatches(matches_within(pairs_of(scores), query)))
          << describe(query);
    }
  }
}

TEST_P(QueryOptionTest, RefusesOptionsThatMakeNoSense) {
  const belay_string_set set = new_set(stream, {U"a"});
  const auto refusal_of = [&](const belay_match_query& query) {
    belay_match_list list{};
    return belay_find_matches(stream, set, set, &query, &list);
  };
  EXPECT_THAT(refusal_of(within_edits(query_for(BELAY_SIMILARITY_MONGE_ELKAN, 0), 1)),
              FailsWith(BELAY_ERROR_ARGUMENT, "a limit on edits needs"));
  belay_match_query query = query_for(BELAY_SIMILARITY_OSA, 0);
  query.max_edits = 2;
  EXPECT_THAT(refusal_of(query), FailsWith(BELAY_ERROR_ARGUMENT, "max_edits is 2, but the flags lack"));
  query.flags = 4;
  EXPECT_THAT(refusal_of(query), FailsWith(BELAY_ERROR_ARGUMENT, "4 is not a combination of match flags"));
}

}  // namespace
}  // namespace belay::test
