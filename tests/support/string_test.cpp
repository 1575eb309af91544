#include "support/string_test.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "reference/strings.h"

namespace belay::test {
namespace {

using Cell = std::pair<size_t, size_t>;

Matches converted(const std::vector<reference::Match>& matches) {
  Matches same;
  same.reserve(matches.size());
  for (const reference::Match& match : matches) {
    same.push_back({match.left, match.right, match.score});
  }
  return same;
}

std::vector<Cell> all_cells(size_t rows, size_t columns) {
  std::vector<Cell> cells;
  cells.reserve(rows * columns);
  for (size_t i = 0; i < rows; ++i) {
    for (size_t j = 0; j < columns; ++j) {
      cells.emplace_back(i, j);
    }
  }
  return cells;
}

std::vector<Cell> some_cells(size_t rows, size_t columns) {
  Random random;
  std::vector<Cell> cells;
  for (size_t i = 0; i < rows; ++i) {
    cells.emplace_back(i, random.between(0, columns - 1));
    if (i < columns) {
      cells.emplace_back(i, i);
    }
  }
  for (size_t j = 0; j < columns; ++j) {
    cells.emplace_back(random.between(0, rows - 1), j);
  }
  return cells;
}

testing::AssertionResult agrees_with_reference(const Matrix& scores, const Texts& left, const Texts& right,
                                               belay_similarity metric, bool spot_check) {
  if (scores.rows() != left.size() || scores.columns() != right.size()) {
    return testing::AssertionFailure() << "the result is " << scores.rows() << "x" << scores.columns();
  }
  for (const auto& [i, j] : spot_check ? some_cells(left.size(), right.size()) : all_cells(left.size(), right.size())) {
    const double expected = reference_score(metric, left[i], right[j]);
    if (!(std::abs(scores(i, j) - expected) <= tolerance_for(metric))) {
      return testing::AssertionFailure() << similarity_name(metric) << " of left " << i << " (length " << left[i].size()
                                         << ") and right " << j << " (length " << right[j].size() << ") is "
                                         << scores(i, j) << " and not " << expected;
    }
  }
  return testing::AssertionSuccess();
}

// A float score keeps its distance exactly while the lengths are below a few million, which spares a second table.
Matrix distances_behind(const Matrix& scores, const Texts& left, const Texts& right, belay_distance metric) {
  Matrix distances(left.size(), right.size());
  for (const auto& [i, j] : all_cells(left.size(), right.size())) {
    const size_t most =
        metric == BELAY_DISTANCE_INDEL ? left[i].size() + right[j].size() : std::max(left[i].size(), right[j].size());
    distances(i, j) = std::round((1 - scores(i, j)) * static_cast<double>(most));
  }
  return distances;
}

Matrix diagonal_of(const Matrix& matrix) {
  Matrix diagonal(std::min(matrix.rows(), matrix.columns()), 1);
  for (size_t i = 0; i < diagonal.rows(); ++i) {
    diagonal(i, 0) = matrix(i, i);
  }
  return diagonal;
}

void expect_other_queries_to_agree(belay_stream stream, const Texts& left_texts, const Texts& right_texts,
                                   const Matrix& scores, belay_similarity metric, double threshold) {
  const belay_string_set left = new_set(stream, left_texts);
  const belay_string_set right = new_set(stream, right_texts);
  for (const belay_match_query& query : {query_for(metric, threshold), query_for_best(metric, 3)}) {
    EXPECT_THAT(find_matches(stream, left, right, query), AreMatches(matches_among(pairs_of(scores), query)))
        << describe(query);
  }

  const auto paired = std::min(std::ssize(left_texts), std::ssize(right_texts));
  const belay_string_set first_left = new_set(stream, {left_texts.begin(), left_texts.begin() + paired});
  const belay_string_set first_right = new_set(stream, {right_texts.begin(), right_texts.begin() + paired});
  EXPECT_THAT(paired_similarities(stream, first_left, first_right, metric), Equals(diagonal_of(scores)));

  if (metric <= BELAY_SIMILARITY_INDEL) {
    const belay_distance distance = kDistances[metric - BELAY_SIMILARITY_LEVENSHTEIN];
    const Matrix distances = distances_behind(scores, left_texts, right_texts, distance);
    EXPECT_THAT(distance_matrix(stream, left, right, distance), Equals(distances));
    EXPECT_THAT(paired_distances(stream, first_left, first_right, distance), Equals(diagonal_of(distances)));
  }
}

Matrix scores_on(belay_stream stream, const Texts& left_texts, const Texts& right_texts, belay_similarity metric) {
  return similarity_matrix(stream, new_set(stream, left_texts), new_set(stream, right_texts), metric);
}

}  // namespace

float reference_score(belay_similarity metric, const Text& left, const Text& right) {
  static constexpr reference::Similarity kFunctions[] = {reference::levenshtein_similarity,
                                                         reference::osa_similarity,
                                                         reference::indel_similarity,
                                                         reference::jaro,
                                                         reference::jaro_winkler,
                                                         reference::token_jaccard,
                                                         reference::monge_elkan,
                                                         reference::monge_elkan_jaro_winkler};
  return kFunctions[metric - BELAY_SIMILARITY_LEVENSHTEIN](left, right);
}

double tolerance_for(belay_similarity metric) {
  return metric == BELAY_SIMILARITY_MONGE_ELKAN || metric == BELAY_SIMILARITY_MONGE_ELKAN_JARO_WINKLER ? 0x1p-24 : 0;
}

Matrix reference_distances(belay_distance metric, const Texts& left, const Texts& right) {
  static constexpr reference::Distance kFunctions[] = {reference::levenshtein_distance, reference::osa_distance,
                                                       reference::indel_distance};
  Matrix distances(left.size(), right.size());
  for (const auto& [i, j] : all_cells(left.size(), right.size())) {
    distances(i, j) = static_cast<double>(kFunctions[metric - BELAY_DISTANCE_LEVENSHTEIN](left[i], right[j]));
  }
  return distances;
}

reference::Pairs pairs_of(const Matrix& scores, Groups left_groups, Groups right_groups) {
  left_groups.resize(scores.rows());
  right_groups.resize(scores.columns());
  return {std::move(left_groups), std::move(right_groups), [&scores](size_t i, size_t j) { return scores(i, j); }};
}

Matches matches_among(const reference::Pairs& pairs, const belay_match_query& query) {
  return converted(reference::matches_among(pairs, query.threshold, query.best));
}

Matches matches_within(const reference::Pairs& pairs, const belay_match_query& query) {
  return converted(reference::matches_within(pairs, query.threshold, query.best));
}

Matrix StringTest::scores_on_every_device(const Texts& left, const Texts& right, belay_similarity metric) {
  Matrix scores = scores_on(stream, left, right, metric);
  if (on_gpu()) {
    if (cpu_stream_.id == 0) {
      cpu_stream_ = open_context("cpu").stream;
    }
    EXPECT_THAT(scores, Equals(scores_on(cpu_stream_, left, right, metric)))
        << similarity_name(metric) << " against the CPU";
  }
  return scores;
}

Matrix StringTest::checked_scores(const Texts& left, const Texts& right, belay_similarity metric, bool spot_check) {
  Matrix scores = scores_on_every_device(left, right, metric);
  EXPECT_TRUE(agrees_with_reference(scores, left, right, metric, spot_check));
  return scores;
}

void StringTest::expect_right_scores(const Texts& left, const Texts& right, Scrutiny scrutiny) {
  for (const belay_similarity metric : scrutiny.metrics) {
    SCOPED_TRACE(similarity_name(metric));
    const Matrix scores = checked_scores(left, right, metric, scrutiny.spot_check);
    if (scrutiny.every_query) {
      expect_other_queries_to_agree(stream, left, right, scores, metric, scrutiny.threshold);
    }
    if (scrutiny.both_ways) {
      SCOPED_TRACE("with the sides swapped");
      const Matrix swapped = scores.transposed();  // every metric is symmetric
      EXPECT_THAT(scores_on_every_device(right, left, metric), Equals(swapped));
      if (scrutiny.every_query) {
        expect_other_queries_to_agree(stream, right, left, swapped, metric, scrutiny.threshold);
      }
    }
  }
}

}  // namespace belay::test
