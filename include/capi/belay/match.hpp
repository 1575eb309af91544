// Matching: the pairs of strings whose score reaches a threshold, or each string's best matches.
#ifndef BELAY_MATCH_HPP
#define BELAY_MATCH_HPP

#include <cstdint>
#include <string>
#include <vector>

#include "belay/match.h"
#include "belay/owner.hpp"
#include "belay/similarity.hpp"
#include "belay/string_set.hpp"
#include "belay/texts.hpp"

namespace belay::inline v1 {

// With the members left, right and score.
using Match = belay_match;

// An immutable value, so each change gives a copy. By default it asks for every pair.
class [[nodiscard]] MatchQuery {
 public:
  explicit MatchQuery(Similarity metric) { query_.metric = detail::raw(metric); }

  MatchQuery at_least(double threshold) const {
    MatchQuery changed = *this;
    changed.query_.threshold = threshold;
    return changed;
  }

  // Each left string keeps only this many of its best matches.
  MatchQuery best(uint64_t count) const {
    MatchQuery changed = *this;
    changed.query_.best = positive("best", count);
    return changed;
  }

  // Only for the Levenshtein, OSA and Indel similarities.
  MatchQuery within_edits(uint32_t edits) const {
    MatchQuery changed = *this;
    changed.query_.flags |= BELAY_MATCH_WITHIN_EDITS;
    changed.query_.max_edits = edits;
    return changed;
  }

  // A string with no tokens then matches nothing.
  MatchQuery ignoring_blanks() const {
    MatchQuery changed = *this;
    changed.query_.flags |= BELAY_MATCH_IGNORE_BLANKS;
    return changed;
  }

  // A query with more matches throws kLimit; its result is never truncated.
  MatchQuery with_max_matches(uint64_t limit) const {
    MatchQuery changed = *this;
    changed.query_.max_matches = positive("with_max_matches", limit);
    return changed;
  }

  const belay_match_query& raw() const { return query_; }

 private:
  // In the C struct, 0 means "not set".
  static uint64_t positive(const std::string& what, uint64_t count) {
    if (count == 0) {
      throw Error(ErrorCode::kArgument, what + ": the count is 0, but must be at least 1");
    }
    return count;
  }

  belay_match_query query_ = BELAY_MATCH_QUERY_INIT;
};

namespace detail {

class MatchList : public Owner<belay_match_list, belay_match_list_destroy> {
 public:
  using Owner::Owner;
};

// Calls a function whose last parameter is a new match list.
template <class Function, class... Arguments>
std::vector<Match> get_matches(Function function, Arguments... arguments) {
  const auto list = make<MatchList>(function, arguments...);
  std::vector<Match> matches(get<uint64_t>(belay_match_list_get_count, list.raw()));
  check(belay_match_list_read(list.raw(), 0, matches.size(), matches.data()));
  return matches;
}

}  // namespace detail

// Matches are ordered by left index, then best score, then right index.
inline std::vector<Match> match(const Stream& stream, const StringSet& left, const StringSet& right,
                                const MatchQuery& query) {
  return detail::get_matches(belay_find_matches, stream.raw(), left.raw(), right.raw(), &query.raw());
}

// Each pair comes once, with left < right.
inline std::vector<Match> match_within(const Stream& stream, const StringSet& set, const MatchQuery& query) {
  return detail::get_matches(belay_find_matches_within, stream.raw(), set.raw(), &query.raw());
}

// The texts are the left side. Concurrent searches share one pass over the set.
inline std::vector<Match> search(const StringSet& set, const Texts& texts, const MatchQuery& query) {
  return detail::get_matches(belay_string_set_search, set.raw(), texts.encoding(), texts.data(), texts.size(), nullptr,
                             &query.raw());
}

inline std::vector<Match> search(const StringSet& set, const Texts& texts, List<uint64_t> groups,
                                 const MatchQuery& query) {
  return detail::get_matches(belay_string_set_search, set.raw(), texts.encoding(), texts.data(), texts.size(),
                             detail::group_keys(texts, groups), &query.raw());
}

// Selects greedily, best score first, so that no index of either side is used twice.
[[nodiscard]] inline std::vector<Match> one_to_one(std::vector<Match> matches) {
  matches.resize(detail::get<uint64_t>(belay_select_one_to_one, matches.data(), matches.size()));
  return matches;
}

// For matches within `count` strings or records: the number of each one's cluster, or connected component.
[[nodiscard]] inline std::vector<uint32_t> clusters(List<Match> matches, uint32_t count) {
  std::vector<uint32_t> numbers(count);
  check(belay_cluster_matches(matches.data(), matches.size(), numbers.data(), count));
  return numbers;
}

}  // namespace belay::inline v1

#endif
