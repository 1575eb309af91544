#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "belay/join.h"
#include "families/similarity/matcher.h"
#include "families/similarity/request.h"
#include "families/similarity/token_sides.h"

namespace belay::similarity {

using SharedSet = std::shared_ptr<const StringSet>;

// Hands a matcher's batches to callers, and keeps count.
class Join : Immovable {
 public:
  // It keeps the sets alive. The first is on the left.
  Join(std::vector<SharedSet> sets, const Request& request, std::unique_ptr<Matcher> matcher);

  [[nodiscard]] belay_join_progress progress() const;

  // Callers take turns. `deliver` is given the batch, which counts as taken unless it throws.
  void next(FunctionRef<void(MatchList)> deliver);

  // The batches that remain, end to end.
  MatchList finish();

 private:
  const std::vector<SharedSet> sets_;  // first, so that they keep the context alive for the rest
  const Request request_;

  std::mutex turn_mutex_;  // for all but the progress
  const std::unique_ptr<Matcher> matcher_;
  MatchList held_;  // within one set and with `best`, no string's matches are complete before the end

  mutable std::mutex progress_mutex_;
  belay_join_progress progress_;  // changed under both locks
};

// With no `right`, the left set against itself. The bits of the excluded right strings must outlive the join.
std::unique_ptr<Join> join_strings(Stream& stream, const SharedSet& left, const SharedSet& right,
                                   const belay_match_query& query, Use use = Use::kJoin, ExcludedBits excluded = {});

// All of such a join's matches, within the default limit if the query has none.
MatchList find_matches(Stream& stream, const SharedSet& left, const SharedSet& right, const belay_match_query& query,
                       Use use = Use::kJoin, ExcludedBits excluded = {});

}  // namespace belay::similarity
