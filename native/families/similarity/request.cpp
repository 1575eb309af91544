#include "families/similarity/request.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/limits.h"

namespace belay::similarity {
namespace {

// The least float that reaches the threshold less its tolerance, so that comparing floats is the same as comparing with
// the threshold itself.
float cutoff_for(double threshold) {
  constexpr double kTolerance = 1e-6;
  if (std::isnan(threshold) || threshold < 0 || threshold > 1) {
    fail(BELAY_ERROR_ARGUMENT, "the threshold is {}, but must be from 0 to 1", threshold);
  }
  const double least = threshold - kTolerance;
  const auto nearest = static_cast<float>(least);
  return static_cast<double>(nearest) < least ? std::nextafter(nearest, 1.0F) : nearest;
}

}  // namespace

Request Request::of(const belay_match_query& query, uint32_t rights, bool is_within) {
  using kernels::Mirror;
  if ((query.flags & ~(BELAY_MATCH_WITHIN_EDITS | BELAY_MATCH_IGNORE_BLANKS)) != 0) {
    fail(BELAY_ERROR_ARGUMENT, "{} is not a combination of match flags", query.flags);
  }
  const bool limits_edits = (query.flags & BELAY_MATCH_WITHIN_EDITS) != 0;
  if (!limits_edits && query.max_edits != 0) {
    fail(BELAY_ERROR_ARGUMENT, "max_edits is {}, but the flags lack BELAY_MATCH_WITHIN_EDITS", query.max_edits);
  }
  const uint64_t best = query.best < rights ? query.best : 0;
  return {.cutoff = cutoff_for(query.threshold),
          .best = best,
          .max_matches = query.max_matches == 0 ? kNoLimit : std::min(query.max_matches, kNoLimit),
          .mirror = !is_within ? Mirror::kKept
                    : best > 0 ? Mirror::kWithoutSelf
                               : Mirror::kLeftFirst,
          .ignores_blanks = (query.flags & BELAY_MATCH_IGNORE_BLANKS) != 0,
          .limits_edits = limits_edits,
          .most_edits = std::min(limits_edits ? query.max_edits : UINT32_MAX, kernels::Quota::kAnyEdits)};
}

belay_match_query Request::limited(belay_match_query query) {
  query.max_matches = query.max_matches == 0 ? limits::kDefaultMatches : query.max_matches;
  return query;
}

kernels::Selection Request::selection(Metric metric, kernels::Pairing pairing) const {
  if (limits_edits && !metric.counts_edits()) {
    fail(BELAY_ERROR_ARGUMENT, "a limit on edits needs the Levenshtein, OSA or Indel similarity of two strings");
  }
  return {pairing, mirror, metric.overlap, ignores_blanks, kernels::least_shared(metric.overlap, cutoff, most_edits)};
}

void Request::require_within_limit(uint64_t matches) const {
  if (matches > max_matches) {
    fail(BELAY_ERROR_LIMIT,
         "at least {} pairs match, which is more than the limit of {}; raise the threshold or the limit", matches,
         max_matches);
  }
}

}  // namespace belay::similarity
