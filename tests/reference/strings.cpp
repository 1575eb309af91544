#include "reference/strings.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <string>

namespace belay::reference {
namespace {

// 0 / 0 is 1, since two empty strings are equal.
float fraction(size_t part, size_t whole) {
  return whole == 0 ? 1 : static_cast<float>(static_cast<double>(part) / static_cast<double>(whole));
}

// Wagner and Fischer's table, of which one row is kept.
size_t edit_distance(std::u32string_view a, std::u32string_view b, size_t substitution_cost) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (const char32_t symbol : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t substitution = diagonal + (symbol == b[j - 1] ? 0 : substitution_cost);
      diagonal = row[j];
      row[j] = std::min(std::min(substitution, row[j] + 1), row[j - 1] + 1);
    }
  }
  return row.back();
}

double unrounded_jaro(std::u32string_view a, std::u32string_view b) {
  if (a.empty() && b.empty()) {
    return 1;
  }
  // Each symbol of `a` takes the first equal one of `b` that is within reach and still free.
  const size_t reach = std::max<size_t>(std::max(a.size(), b.size()) / 2, 1) - 1;
  std::vector<bool> taken(b.size());
  std::u32string common;
  for (size_t i = 0; i < a.size(); ++i) {
    for (size_t j = i > reach ? i - reach : 0; j < std::min(i + reach + 1, b.size()); ++j) {
      if (a[i] == b[j] && !taken[j]) {
        taken[j] = true;
        common += a[i];
        break;
      }
    }
  }
  if (common.empty()) {
    return 0;
  }

  size_t out_of_order = 0;
  for (size_t j = 0, next = 0; j < b.size(); ++j) {
    if (taken[j] && b[j] != common[next++]) {
      ++out_of_order;
    }
  }
  const size_t transpositions = out_of_order / 2;  // rounded down, as in Winkler's own code
  const auto m = static_cast<double>(common.size());
  return (m / static_cast<double>(a.size()) + m / static_cast<double>(b.size()) +
          (m - static_cast<double>(transpositions)) / m) /
         3;
}

bool is_white_space(char32_t c) {
  return (c >= 0x09 && c <= 0x0D) || c == 0x20 || c == 0x85 || c == 0xA0 || c == 0x1680 ||
         (c >= 0x2000 && c <= 0x200A) || c == 0x2028 || c == 0x2029 || c == 0x202F || c == 0x205F || c == 0x3000;
}

double mean(const std::vector<float>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

float monge_elkan_over(Similarity similarity, std::u32string_view a, std::u32string_view b) {
  const std::vector<std::u32string_view> a_tokens = tokens_of(a);
  const std::vector<std::u32string_view> b_tokens = tokens_of(b);
  if (a_tokens.empty() || b_tokens.empty()) {
    return a_tokens.empty() && b_tokens.empty() ? 1 : 0;
  }
  std::vector<float> a_best(a_tokens.size());
  std::vector<float> b_best(b_tokens.size());
  for (size_t i = 0; i < a_tokens.size(); ++i) {
    for (size_t j = 0; j < b_tokens.size(); ++j) {
      const float score = similarity(a_tokens[i], b_tokens[j]);
      a_best[i] = std::max(a_best[i], score);
      b_best[j] = std::max(b_best[j], score);
    }
  }
  return static_cast<float>((mean(a_best) + mean(b_best)) / 2);
}

std::map<std::u32string, double> ngram_counts(std::u32string_view text) {
  std::map<std::u32string, double> counts;
  for (const std::u32string_view token : tokens_of(text)) {
    const std::u32string padded = U' ' + std::u32string(token) + U' ';
    for (size_t at = 0; at + 3 <= padded.size(); ++at) {
      ++counts[padded.substr(at, 3)];
    }
  }
  return counts;
}

}  // namespace

size_t levenshtein_distance(std::u32string_view a, std::u32string_view b) { return edit_distance(a, b, 1); }

// Wagner and Fischer's table, in which a swap reaches two rows back.
size_t osa_distance(std::u32string_view a, std::u32string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  std::vector<size_t> one_back(row.size());
  std::vector<size_t> two_back(row.size());
  for (size_t i = 1; i <= a.size(); ++i) {
    two_back.swap(one_back);
    one_back.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      size_t least = std::min(one_back[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1), one_back[j] + 1);
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        least = std::min(least, two_back[j - 2] + 1);
      }
      row[j] = std::min(least, row[j - 1] + 1);
    }
  }
  return row.back();
}

// A substitution costs a deletion and an insertion.
size_t indel_distance(std::u32string_view a, std::u32string_view b) { return edit_distance(a, b, 2); }

float levenshtein_similarity(std::u32string_view a, std::u32string_view b) {
  const size_t longer = std::max(a.size(), b.size());
  return fraction(longer - levenshtein_distance(a, b), longer);
}

float osa_similarity(std::u32string_view a, std::u32string_view b) {
  const size_t longer = std::max(a.size(), b.size());
  return fraction(longer - osa_distance(a, b), longer);
}

float indel_similarity(std::u32string_view a, std::u32string_view b) {
  const size_t both = a.size() + b.size();
  return fraction(both - indel_distance(a, b), both);
}

float jaro(std::u32string_view a, std::u32string_view b) { return static_cast<float>(unrounded_jaro(a, b)); }

float jaro_winkler(std::u32string_view a, std::u32string_view b) {
  size_t prefix = 0;
  while (prefix < std::min({a.size(), b.size(), size_t{4}}) && a[prefix] == b[prefix]) {
    ++prefix;
  }
  const double score = unrounded_jaro(a, b);
  return static_cast<float>(score > 0.7 ? score + static_cast<double>(prefix) * 0.1 * (1 - score) : score);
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

float token_jaccard(std::u32string_view a, std::u32string_view b) {
  const std::vector<std::u32string_view> a_tokens = tokens_of(a);
  const std::vector<std::u32string_view> b_tokens = tokens_of(b);
  const std::set in_a(a_tokens.begin(), a_tokens.end());
  const std::set in_b(b_tokens.begin(), b_tokens.end());
  size_t in_both = 0;
  for (const std::u32string_view token : in_a) {
    in_both += in_b.count(token);
  }
  return fraction(in_both, in_a.size() + in_b.size() - in_both);
}

float monge_elkan(std::u32string_view a, std::u32string_view b) {
  return monge_elkan_over(levenshtein_similarity, a, b);
}

float monge_elkan_jaro_winkler(std::u32string_view a, std::u32string_view b) {
  return monge_elkan_over(jaro_winkler, a, b);
}

NgramCosine::NgramCosine(const std::vector<std::u32string>& corpus) : strings_(static_cast<double>(corpus.size())) {
  for (const std::u32string& text : corpus) {
    for (const auto& [ngram, count] : ngram_counts(text)) {
      ++frequencies_[ngram];
    }
  }
}

std::map<std::u32string, double> NgramCosine::unit_vector_of(std::u32string_view text) const {
  std::map<std::u32string, double> weights = ngram_counts(text);
  double squares = 0;
  for (auto& [ngram, weight] : weights) {
    const auto known = frequencies_.find(ngram);
    weight *= std::log((1 + strings_) / (1 + (known == frequencies_.end() ? 0 : known->second))) + 1;
    squares += weight * weight;
  }
  for (auto& [ngram, weight] : weights) {
    weight /= std::sqrt(squares);
  }
  return weights;
}

double NgramCosine::operator()(std::u32string_view a, std::u32string_view b) const {
  const std::map<std::u32string, double> left = unit_vector_of(a);
  const std::map<std::u32string, double> right = unit_vector_of(b);
  double dot = left.empty() && right.empty() ? 1 : 0;
  for (const auto& [ngram, weight] : left) {
    dot += right.contains(ngram) ? weight * right.at(ngram) : 0;
  }
  return dot;
}

}  // namespace belay::reference
