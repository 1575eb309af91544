// Joins: long-running matching, whose results come a batch at a time. To cancel one, destroy it.
#ifndef BELAY_JOIN_HPP
#define BELAY_JOIN_HPP

#include <cstdint>
#include <vector>

#include "belay/join.h"
#include "belay/match.hpp"

namespace belay::inline v1 {

class Join : public Owner<belay_join, belay_join_destroy> {
 public:
  using Owner::Owner;

  // About a tenth of a second's work. A batch may be empty before the end.
  std::vector<Match> next_batch() const { return detail::get_matches(belay_join_next, raw()); }

  bool is_done() const {
    const belay_join_progress now = state();
    return now.strings_done == now.strings;
  }

  // From 0 to 1.
  double progress() const {
    const belay_join_progress now = state();
    return now.strings == 0 ? 1 : static_cast<double>(now.strings_done) / static_cast<double>(now.strings);
  }

  // In the batches so far.
  uint64_t match_count() const { return state().matches; }

 private:
  belay_join_progress state() const {
    belay_join_progress result = BELAY_JOIN_PROGRESS_INIT;
    check(belay_join_get_progress(raw(), &result));
    return result;
  }
};

inline Join join(const Stream& stream, const StringSet& left, const StringSet& right, const MatchQuery& query) {
  return detail::make<Join>(belay_join_create, stream.raw(), left.raw(), right.raw(), &query.raw());
}

inline Join join_within(const Stream& stream, const StringSet& set, const MatchQuery& query) {
  return detail::make<Join>(belay_join_create_within, stream.raw(), set.raw(), &query.raw());
}

}  // namespace belay::inline v1

#endif
