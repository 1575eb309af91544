// String metrics by plain dynamic programming over code points, and the greedy selection of matches.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace belay::reference {

size_t levenshtein_distance(std::u32string_view a, std::u32string_view b);

// 1 - distance / the greater length; 1 for two empty strings.
double similarity_from_distance(size_t distance, size_t a_length, size_t b_length);

// The runs between code points that have Unicode's White_Space property.
std::vector<std::u32string_view> tokens_of(std::u32string_view text);

double monge_elkan(std::u32string_view a, std::u32string_view b);

struct Match {
  uint32_t left = 0;
  uint32_t right = 0;
  float score = 0;
};

// Best score first, ties by left then right index, no index twice; the result is ordered by left index.
std::vector<Match> select_one_to_one(std::vector<Match> matches);

}  // namespace belay::reference
