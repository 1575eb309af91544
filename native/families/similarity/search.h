#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/stream_pool.h"
#include "families/similarity/join.h"
#include "families/similarity/search_queue.h"

namespace belay::similarity {

// Searches with equal queries, whose strings together are the left side of joins.
class SearchBatch : Immovable {
 public:
  // The searches' strings have that normalisation already.
  SearchBatch(Context& context, belay_normalization normalization, std::span<const Search* const> searches);

  // Each search's matches. Only their sum is held to a limit.
  [[nodiscard]] std::vector<MatchList> matches_in(const SharedSet& set, ExcludedBits excluded = {}) const;

  // A search's result, as a SearchQueue takes it: none if it is past the query's limit, unless the search is alone.
  template <class Result>
  [[nodiscard]] std::optional<Result> within_limit(Result result) const {
    if (searches_.size() == 1) {
      request_.require_within_limit(result.size());
    }
    return result.size() <= request_.max_matches ? std::optional(std::move(result)) : std::nullopt;
  }

 private:
  std::span<const Search* const> searches_;
  Request request_;  // of each search
  StreamPool::Lease lease_;
  SharedSet left_;
};

// The search's strings, normalised as the set was, are the left side.
MatchList search(const SharedSet& set, const Search& search);

}  // namespace belay::similarity
