#include "families/similarity/search.h"

#include <algorithm>

#include "base/limits.h"
#include "core/context.h"

namespace belay::similarity {

SearchBatch::SearchBatch(Context& context, belay_normalization normalization, std::span<const Search* const> searches)
    : searches_(searches),
      request_(Request::of(Request::limited(searches.front()->query), UINT32_MAX, false)),
      lease_(context.work_streams()) {
  const bool has_groups = searches.front()->groups != nullptr;
  Strings strings;
  std::vector<uint64_t> groups;
  groups.reserve(1);  // so that its data is never null, which would mean no keys
  for (const Search* search : searches) {
    for (size_t index = 0; index < search->strings.size(); ++index) {
      strings.push_back(search->strings[index]);
      groups.push_back(has_groups ? search->groups[index] : 0);
    }
  }
  left_ = std::make_shared<const StringSet>(lease_.stream(), std::move(strings), has_groups ? groups.data() : nullptr,
                                            normalization);
}

std::vector<MatchList> SearchBatch::matches_in(const SharedSet& set, ExcludedBits excluded) const {
  belay_match_query query = searches_.front()->query;
  if (searches_.size() > 1) {
    query.max_matches =
        std::min(std::min(request_.max_matches, limits::kDefaultMatches) * searches_.size(), limits::kDefaultMatches);
  }
  const MatchList all = find_matches(lease_.stream(), left_, set, query, Use::kSearch, excluded);

  std::vector<MatchList> lists;
  auto match = all.begin();
  uint32_t first = 0;
  for (const Search* search : searches_) {
    MatchList& own = lists.emplace_back();
    const auto end = static_cast<uint32_t>(first + search->strings.size());
    for (; match != all.end() && match->left < end; ++match) {
      own.push_back({match->left - first, match->right, match->score});
    }
    first = end;
  }
  return lists;
}

MatchList search(const SharedSet& set, const Search& search) {
  return set->searches().run(search, set->context(), [&](std::span<const Search* const> searches) {
    const SearchBatch batch(set->context(), set->normalization(), searches);
    std::vector<std::optional<MatchList>> results;
    for (MatchList& matches : batch.matches_in(set)) {
      results.push_back(batch.within_limit(std::move(matches)));
    }
    return results;
  });
}

}  // namespace belay::similarity
