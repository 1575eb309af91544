// Makes string sets and fetches their scores and matches. A helper throws if its call fails.
#pragma once

#include <belay.h>
#include <gmock/gmock.h>

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include "support/arrays.h"
#include "support/texts.h"

bool operator==(const belay_match& a, const belay_match& b);
void PrintTo(const belay_match& match, std::ostream* out);

namespace belay::test {

using Matches = std::vector<belay_match>;

inline constexpr belay_similarity kSimilarities[] = {BELAY_SIMILARITY_LEVENSHTEIN, BELAY_SIMILARITY_MONGE_ELKAN};

const char* similarity_name(belay_similarity metric);

// The first passes UTF-16, which can hold any Text.
belay_string_set new_set(belay_stream stream, const Texts& texts,
                         belay_normalization normalization = BELAY_NORMALIZE_NONE);
belay_string_set new_utf8_set(belay_stream stream, const std::vector<std::string>& strings,
                              belay_normalization normalization = BELAY_NORMALIZE_NONE);
Texts download(belay_string_set set);

Matrix distance_matrix(belay_stream stream, belay_string_set left, belay_string_set right);
Matrix similarity_matrix(belay_stream stream, belay_string_set left, belay_string_set right, belay_similarity metric);

belay_match_query query_for(belay_similarity metric, double threshold, uint64_t max_matches = 0);
Matches download(belay_match_list list);
Matches find_matches(belay_stream stream, belay_string_set left, belay_string_set right,
                     const belay_match_query& query);

// What a query must find among these scores, in the order that it must give them.
Matches matches_among(const Matrix& scores, double threshold);

// A mismatch names the first match that differs.
testing::Matcher<const Matches&> AreMatches(Matches expected);

}  // namespace belay::test
