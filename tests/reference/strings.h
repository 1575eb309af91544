// String metrics over code points, each written as its textbook defines it. Scores are rounded to float once.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace belay::reference {

using Distance = size_t (*)(std::u32string_view a, std::u32string_view b);
using Similarity = float (*)(std::u32string_view a, std::u32string_view b);

size_t levenshtein_distance(std::u32string_view a, std::u32string_view b);
size_t osa_distance(std::u32string_view a, std::u32string_view b);
size_t indel_distance(std::u32string_view a, std::u32string_view b);

float levenshtein_similarity(std::u32string_view a, std::u32string_view b);
float osa_similarity(std::u32string_view a, std::u32string_view b);
float indel_similarity(std::u32string_view a, std::u32string_view b);
float jaro(std::u32string_view a, std::u32string_view b);
float jaro_winkler(std::u32string_view a, std::u32string_view b);

// The runs between code points that have Unicode's White_Space property.
std::vector<std::u32string_view> tokens_of(std::u32string_view text);

float token_jaccard(std::u32string_view a, std::u32string_view b);

// These average the tokens' scores as floats, so those are rounded too.
float monge_elkan(std::u32string_view a, std::u32string_view b);
float monge_elkan_jaro_winkler(std::u32string_view a, std::u32string_view b);

}  // namespace belay::reference
