#pragma once

#include <cstdint>

#include "belay/match.h"
#include "families/similarity/match_list.h"
#include "families/similarity/metric.h"

namespace belay::similarity {

// A belay_match_query, once it has been checked.
struct Request {
  static constexpr uint64_t kNoLimit = UINT64_MAX / 4;

  // Against so many right strings; `is_within` if those are the left ones too.
  static Request of(const belay_match_query& query, uint32_t rights, bool is_within);

  // For a list that is returned whole, which always has a limit.
  static belay_match_query limited(belay_match_query query);

  // Refuses edits under a metric that counts none.
  [[nodiscard]] kernels::Selection selection(Metric metric, kernels::Pairing pairing) const;

  // Refuses a count above the limit.
  void require_within_limit(uint64_t matches) const;

  float cutoff;
  uint64_t best;  // 0 for all
  uint64_t max_matches;
  kernels::Mirror mirror;
  bool ignores_blanks;
  bool limits_edits;
  uint32_t most_edits;
  ExcludedBits excluded{};
};

}  // namespace belay::similarity
