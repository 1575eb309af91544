#include "reference/strings.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

namespace belay::reference {
namespace {

bool is_white_space(char32_t c) {
  return (c >= 0x09 && c <= 0x0D) || c == 0x20 || c == 0x85 || c == 0xA0 || c == 0x1680 ||
         (c >= 0x2000 && c <= 0x200A) || c == 0x2028 || c == 0x2029 || c == 0x202F || c == 0x205F || c == 0x3000;
}

double mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

}  // namespace

// Wagner and Fischer's table, of which one row is kept.
size_t levenshtein_distance(std::u32string_view a, std::u32string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (const char32_t symbol : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t substitution = diagonal + (symbol == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min(std::min(substitution, row[j] + 1), row[j - 1] + 1);
    }
  }
  return row.back();
}

double similarity_from_distance(size_t distance, size_t a_length, size_t b_length) {
  const size_t longer = std::max(a_length, b_length);
  return longer == 0 ? 1 : 1 - static_cast<double>(distance) / static_cast<double>(longer);
}

std::vector<std::u32string_view> tokens_of(std::u32string_view text) {
  std::vector<std::u32string_view> tokens;
  size_t start = 0;
  for (size_t end = 0; end <= text.size(); ++end) {
    if (end == text.size() || is_white_space(text[end])) {
      if (end > start) {
        tokens.push_back(text.substr(start, end - start));
      }
      start = end + 1;
    }
  }
  return tokens;
}

double monge_elkan(std::u32string_view a, std::u32string_view b) {
  const std::vector<std::u32string_view> a_tokens = tokens_of(a);
  const std::vector<std::u32string_view> b_tokens = tokens_of(b);
  if (a_tokens.empty() || b_tokens.empty()) {
    return a_tokens.empty() && b_tokens.empty() ? 1 : 0;
  }
  std::vector<double> a_best(a_tokens.size());
  std::vector<double> b_best(b_tokens.size());
  for (size_t i = 0; i < a_tokens.size(); ++i) {
    for (size_t j = 0; j < b_tokens.size(); ++j) {
      const size_t distance = levenshtein_distance(a_tokens[i], b_tokens[j]);
      const double similarity = similarity_from_distance(distance, a_tokens[i].size(), b_tokens[j].size());
      a_best[i] = std::max(a_best[i], similarity);
      b_best[j] = std::max(b_best[j], similarity);
    }
  }
  return (mean(a_best) + mean(b_best)) / 2;
}

std::vector<Match> select_one_to_one(std::vector<Match> matches) {
  std::sort(matches.begin(), matches.end(), [](const Match& a, const Match& b) {
    return std::tuple(-a.score, a.left, a.right) < std::tuple(-b.score, b.left, b.right);
  });
  std::set<uint32_t> used_left;
  std::set<uint32_t> used_right;
  std::vector<Match> selected;
  for (const Match& match : matches) {
    if (!used_left.contains(match.left) && !used_right.contains(match.right)) {
      used_left.insert(match.left);
      used_right.insert(match.right);
      selected.push_back(match);
    }
  }
  std::sort(selected.begin(), selected.end(), [](const Match& a, const Match& b) { return a.left < b.left; });
  return selected;
}

}  // namespace belay::reference
