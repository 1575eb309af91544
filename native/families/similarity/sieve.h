#pragma once

#include <array>
#include <vector>

#include "families/similarity/lanes.h"
#include "families/similarity/metric.h"
#include "kernels/similarity/bit_parallel.h"

namespace belay::similarity {

// Rules out most of a thousand patterns at once, for the cost of computing a few of their edit distances.
//
// Within k edits, two strings have a long common subsequence, in which no symbol moves by more than about k / 2 places
// beyond the difference in length (Ukkonen's band). The sieve computes the length of the longest such subsequence. It
// is bit-sliced: each pattern has one bit of a plane, and there is a plane for each class of symbols at each position.
class Sieve {
 public:
  // A bit for each pattern.
  using Survivors = std::array<uint64_t, kSieveWords>;

  // With keys, a thousand patterns may span many groups of texts.
  static bool suits(SymbolMetric metric, const kernels::Selection& selection) {
    return metric.family == SymbolMetric::kEdits && selection.pairing == kernels::Pairing::kAll;
  }

  // Of at most kSieveLanes patterns, of at most kMostSievePositions symbols.
  Sieve(const kernels::Patterns& patterns, kernels::Range own, kernels::Edits edits);

  // The greatest of the patterns' indices.
  [[nodiscard]] uint32_t last_index() const { return last_index_; }

  // Every pattern that meets the quota with the text is among these.
  [[nodiscard]] Survivors sift(kernels::Symbols text, kernels::Quota least) const;

 private:
  struct alignas(64) Plane {
    Survivors bits;
  };

  [[nodiscard]] uint32_t least_shared(kernels::Quota least, uint32_t a_length, uint32_t b_length) const;

  void (*count_misses_)(const SieveJob&) = lane_functions().sift;
  kernels::Edits edits_;
  uint32_t shortest_ = UINT32_MAX;
  uint32_t longest_ = 0;
  uint32_t last_index_ = 0;
  Survivors all_{};
  std::vector<Plane> planes_;  // [class][position]
};

}  // namespace belay::similarity
