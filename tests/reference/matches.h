// Which pairs a query keeps, and in what order, given the score of every pair.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace belay::reference {

struct Match {
  uint32_t left = 0;
  uint32_t right = 0;
  float score = 0;
};

// Two sides, as the group key of each string. Sides without groups have one key throughout.
struct Pairs {
  std::vector<uint64_t> left_groups;
  std::vector<uint64_t> right_groups;
  std::function<double(size_t left, size_t right)> score;
};

// In both, a `best` of 0 keeps all. The order is by left index, then best score, then right index.
std::vector<Match> matches_among(const Pairs& pairs, double threshold, uint64_t best);

// The sides are one set. A pair comes once, with left < right, if either string keeps the other.
std::vector<Match> matches_within(const Pairs& pairs, double threshold, uint64_t best);

// Best score first, ties by left then right index, no index twice; the result is ordered by left index.
std::vector<Match> select_one_to_one(std::vector<Match> matches);

}  // namespace belay::reference
