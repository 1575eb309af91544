#include "reference/matches.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace belay::reference {
namespace {

constexpr double kThresholdTolerance = 1e-6;

constexpr auto kInOrder = [](const Match& a, const Match& b) {
  return std::tuple(a.left, -a.score, a.right) < std::tuple(b.left, -b.score, b.right);
};

std::vector<Match> kept_by_each_left(const Pairs& pairs, double threshold, uint64_t best, bool may_keep_itself) {
  std::map<uint64_t, std::vector<uint32_t>> members;
  for (uint32_t right = 0; right < pairs.right_groups.size(); ++right) {
    members[pairs.right_groups[right]].push_back(right);
  }

  std::vector<Match> matches;
  for (uint32_t left = 0; left < pairs.left_groups.size(); ++left) {
    std::vector<Match> row;
    for (const uint32_t right : members[pairs.left_groups[left]]) {
      const double score = pairs.score(left, right);
      if (score >= threshold - kThresholdTolerance && (may_keep_itself || left != right)) {
        row.push_back({left, right, static_cast<float>(score)});
      }
    }
    std::sort(row.begin(), row.end(), kInOrder);
    if (best != 0 && row.size() > best) {
      row.resize(best);
    }
    matches.insert(matches.end(), row.begin(), row.end());
  }
  return matches;
}

}  // namespace

std::vector<Match> matches_among(const Pairs& pairs, double threshold, uint64_t best) {
  return kept_by_each_left(pairs, threshold, best, true);
}

std::vector<Match> matches_within(const Pairs& pairs, double threshold, uint64_t best) {
  std::vector<Match> matches = kept_by_each_left(pairs, threshold, best, false);
  for (Match& match : matches) {
    if (match.left > match.right) {
      std::swap(match.left, match.right);
    }
  }
  std::sort(matches.begin(), matches.end(), kInOrder);
  const auto same = [](const Match& a, const Match& b) { return a.left == b.left && a.right == b.right; };
  matches.erase(std::unique(matches.begin(), matches.end(), same), matches.end());
  return matches;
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
