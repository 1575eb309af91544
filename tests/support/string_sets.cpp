#include "support/string_sets.h"

#include <algorithm>
#include <iomanip>
#include <ostream>
#include <utility>

#include "support/errors.h"

bool operator==(const belay_match& a, const belay_match& b) {
  return a.left == b.left && a.right == b.right && a.score == b.score;
}

void PrintTo(const belay_match& match, std::ostream* out) {
  *out << "(" << match.left << ", " << match.right << ": " << std::setprecision(9) << match.score << ")";
}

namespace belay::test {
namespace {

constexpr double kThresholdTolerance = 1e-6;

template <class String>
belay_string_set create(belay_stream stream, belay_encoding encoding, const std::vector<String>& strings,
                        belay_normalization normalization) {
  std::vector<belay_string> views;
  views.reserve(strings.size());
  for (const String& string : strings) {
    views.push_back({string.data(), string.size()});
  }
  belay_string_set_options options = BELAY_STRING_SET_OPTIONS_INIT;
  options.normalization = normalization;
  belay_string_set set{};
  check(belay_string_set_create(stream, encoding, views.data(), views.size(), &options, &set));
  return set;
}

Matrix download_and_destroy(belay_matrix matrix) {
  Matrix values = download(belay_view_of(matrix));
  check(belay_matrix_destroy(matrix));
  return values;
}

struct MatchesMatcher {
  using is_gtest_matcher = void;

  bool MatchAndExplain(const Matches& actual, std::ostream* explanation) const {
    const auto [got, wanted] = std::mismatch(actual.begin(), actual.end(), expected.begin(), expected.end());
    if (got == actual.end() && wanted == expected.end()) {
      return true;
    }
    if (explanation != nullptr) {
      *explanation << "which are " << actual.size() << " matches, of which number " << got - actual.begin() << " is "
                   << (got == actual.end() ? "missing" : testing::PrintToString(*got)) << " and should be "
                   << (wanted == expected.end() ? "absent" : testing::PrintToString(*wanted));
    }
    return false;
  }
  void DescribeTo(std::ostream* out) const { *out << "are the " << expected.size() << " expected matches"; }
  void DescribeNegationTo(std::ostream* out) const { *out << "are not the " << expected.size() << " given matches"; }

  Matches expected;
};

}  // namespace

const char* similarity_name(belay_similarity metric) {
  return metric == BELAY_SIMILARITY_LEVENSHTEIN ? "Levenshtein similarity" : "Monge-Elkan similarity";
}

belay_string_set new_set(belay_stream stream, const Texts& texts, belay_normalization normalization) {
  std::vector<std::u16string> strings(texts.size());
  std::transform(texts.begin(), texts.end(), strings.begin(), to_utf16);
  return create(stream, BELAY_UTF16, strings, normalization);
}

belay_string_set new_utf8_set(belay_stream stream, const std::vector<std::string>& strings,
                              belay_normalization normalization) {
  return create(stream, BELAY_UTF8, strings, normalization);
}

Texts download(belay_string_set set) {
  uint64_t count = 0;
  check(belay_string_set_get_count(set, &count));
  Texts texts(count);
  for (uint64_t index = 0; index < count; ++index) {
    uint64_t length = 0;
    check(belay_string_set_get_length(set, index, &length));
    texts[index].resize(length, U'?');
    check(belay_string_set_read(set, index, belay_sink_of(BELAY_U32, texts[index].data(), length)));
  }
  return texts;
}

Matrix distance_matrix(belay_stream stream, belay_string_set left, belay_string_set right) {
  belay_matrix distances{};
  check(belay_distances(stream, left, right, BELAY_DISTANCE_LEVENSHTEIN, &distances));
  return download_and_destroy(distances);
}

Matrix similarity_matrix(belay_stream stream, belay_string_set left, belay_string_set right, belay_similarity metric) {
  belay_matrix similarities{};
  check(belay_similarities(stream, left, right, metric, &similarities));
  return download_and_destroy(similarities);
}

belay_match_query query_for(belay_similarity metric, double threshold, uint64_t max_matches) {
  belay_match_query query = BELAY_MATCH_QUERY_INIT;
  query.metric = metric;
  query.threshold = threshold;
  query.max_matches = max_matches;
  return query;
}

Matches download(belay_match_list list) {
  uint64_t count = 0;
  check(belay_match_list_get_count(list, &count));
  Matches matches(count);
  check(belay_match_list_read(list, 0, count, matches.data()));
  return matches;
}

Matches find_matches(belay_stream stream, belay_string_set left, belay_string_set right,
                     const belay_match_query& query) {
  belay_match_list list{};
  check(belay_find_matches(stream, left, right, &query, &list));
  Matches matches = download(list);
  check(belay_match_list_destroy(list));
  return matches;
}

Matches matches_among(const Matrix& scores, double threshold) {
  Matches matches;
  for (uint32_t left = 0; left < scores.rows(); ++left) {
    const auto row_start = std::ssize(matches);
    for (uint32_t right = 0; right < scores.columns(); ++right) {
      if (scores(left, right) >= threshold - kThresholdTolerance) {
        matches.push_back({left, right, static_cast<float>(scores(left, right))});
      }
    }
    std::stable_sort(matches.begin() + row_start, matches.end(),
                     [](const belay_match& a, const belay_match& b) { return a.score > b.score; });
  }
  return matches;
}

testing::Matcher<const Matches&> AreMatches(Matches expected) { return MatchesMatcher{std::move(expected)}; }

}  // namespace belay::test
