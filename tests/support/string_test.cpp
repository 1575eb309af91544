#include "support/string_test.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "reference/strings.h"

namespace belay::test {
namespace {

// Scores are f32. A Levenshtein similarity is rounded twice at most, and Monge-Elkan sums them; it must stay within
// the tolerance of a threshold, or a pair that is exactly at the threshold could be lost.
constexpr double kLevenshteinTolerance = 0x1p-23;
constexpr double kMongeElkanTolerance = 1e-6;

struct Answer {
  size_t left;
  size_t right;
  double distance;
  double levenshtein;
  double monge_elkan;
};

Answer solve(const Texts& left, size_t i, const Texts& right, size_t j) {
  const size_t distance = reference::levenshtein_distance(left[i], right[j]);
  return {i, j, static_cast<double>(distance),
          reference::similarity_from_distance(distance, left[i].size(), right[j].size()),
          reference::monge_elkan(left[i], right[j])};
}

std::vector<Answer> solve_all(const Texts& left, const Texts& right) {
  std::vector<Answer> answers;
  for (size_t i = 0; i < left.size(); ++i) {
    for (size_t j = 0; j < right.size(); ++j) {
      answers.push_back(solve(left, i, right, j));
    }
  }
  return answers;
}

std::vector<Answer> solve_some(const Texts& left, const Texts& right) {
  Random random;
  std::vector<Answer> answers;
  for (size_t i = 0; i < std::min(left.size(), right.size()); ++i) {
    answers.push_back(solve(left, i, right, i));
  }
  for (size_t i = 0; i < left.size(); ++i) {
    answers.push_back(solve(left, i, right, random.between(0, right.size() - 1)));
  }
  for (size_t j = 0; j < right.size(); ++j) {
    answers.push_back(solve(left, random.between(0, left.size() - 1), right, j));
  }
  return answers;
}

// Two sets on one device.
struct Sides {
  Sides(belay_stream on, const Texts& left_texts, const Texts& right_texts)
      : stream(on), left(new_set(on, left_texts)), right(new_set(on, right_texts)) {}

  belay_stream stream;
  belay_string_set left;
  belay_string_set right;
};

testing::AssertionResult agrees(const Matrix& scores, const Texts& left, const Texts& right,
                                const std::vector<Answer>& answers, double Answer::* metric, double tolerance) {
  if (scores.rows() != left.size() || scores.columns() != right.size()) {
    return testing::AssertionFailure() << "the result is " << scores.rows() << "x" << scores.columns();
  }
  for (const Answer& answer : answers) {
    const double score = scores(answer.left, answer.right);
    if (!(std::abs(score - answer.*metric) <= tolerance)) {
      return testing::AssertionFailure() << "left " << answer.left << " (length " << left[answer.left].size()
                                         << ") and right " << answer.right << " (length " << right[answer.right].size()
                                         << ") give " << score << " and not " << answer.*metric;
    }
  }
  return testing::AssertionSuccess();
}

// `cpu_stream` is the zero handle when `stream` is itself the CPU's.
void expect_answers(belay_stream stream, belay_stream cpu_stream, const Texts& left, const Texts& right,
                    const std::vector<Answer>& answers, double threshold) {
  const Sides sides(stream, left, right);
  const bool compare_with_cpu = cpu_stream.id != 0;
  const Sides cpu = compare_with_cpu ? Sides(cpu_stream, left, right) : sides;

  const Matrix distances = distance_matrix(stream, sides.left, sides.right);
  EXPECT_TRUE(agrees(distances, left, right, answers, &Answer::distance, 0));
  if (compare_with_cpu) {
    EXPECT_THAT(distances, Equals(distance_matrix(cpu.stream, cpu.left, cpu.right))) << "against the CPU";
  }

  for (const belay_similarity metric : kSimilarities) {
    SCOPED_TRACE(similarity_name(metric));
    const Matrix scores = similarity_matrix(stream, sides.left, sides.right, metric);
    if (metric == BELAY_SIMILARITY_LEVENSHTEIN) {
      EXPECT_TRUE(agrees(scores, left, right, answers, &Answer::levenshtein, kLevenshteinTolerance));
    } else {
      EXPECT_TRUE(agrees(scores, left, right, answers, &Answer::monge_elkan, kMongeElkanTolerance));
    }
    EXPECT_THAT(find_matches(stream, sides.left, sides.right, query_for(metric, threshold)),
                AreMatches(matches_among(scores, threshold)));
    if (compare_with_cpu) {
      EXPECT_THAT(scores, Equals(similarity_matrix(cpu.stream, cpu.left, cpu.right, metric))) << "against the CPU";
    }
  }
}

}  // namespace

void StringTest::expect_right_scores(const Texts& left, const Texts& right, Scrutiny scrutiny) {
  if (on_gpu() && cpu_stream_.id == 0) {
    cpu_stream_ = open_context("cpu").stream;
  }
  std::vector<Answer> answers = scrutiny.spot_check ? solve_some(left, right) : solve_all(left, right);
  expect_answers(stream, cpu_stream_, left, right, answers, scrutiny.threshold);

  if (scrutiny.both_ways) {
    SCOPED_TRACE("with the sides swapped");
    // The metrics are symmetric, so the same answers serve.
    for (Answer& answer : answers) {
      std::swap(answer.left, answer.right);
    }
    expect_answers(stream, cpu_stream_, right, left, answers, scrutiny.threshold);
  }
}

}  // namespace belay::test
