// Search indexes: lists of strings that threads may add to and remove from while others search.
#ifndef BELAY_SEARCH_INDEX_HPP
#define BELAY_SEARCH_INDEX_HPP

#include <cstdint>
#include <vector>

#include "belay/match.hpp"
#include "belay/search_index.h"

namespace belay::inline v1 {

// With the members id and score.
using Hit = belay_hit;

namespace detail {

class HitList : public Owner<belay_hit_list, belay_hit_list_destroy> {
 public:
  using Owner::Owner;
};

}  // namespace detail

class SearchIndex : public Owner<belay_search_index, belay_search_index_destroy> {
 public:
  using Owner::Owner;

  uint64_t size() const { return detail::get<uint64_t>(belay_search_index_get_count, raw()); }

  // One text or many. Returns the first of their consecutive ids.
  uint64_t add(const Texts& texts) const {
    return detail::get<uint64_t>(belay_search_index_add, raw(), texts.encoding(), texts.data(), texts.size());
  }

  // Returns whether a string had the id.
  bool remove(uint64_t id) const { return detail::get<bool>(belay_search_index_remove, raw(), id); }

  // Ordered by best score, then id.
  template <detail::Text T>
  std::vector<Hit> search(const T& text, const MatchQuery& query) const {
    const Texts one(text);
    const auto list =
        detail::make<detail::HitList>(belay_search_index_search, raw(), one.encoding(), *one.data(), &query.raw());
    std::vector<Hit> hits(detail::get<uint64_t>(belay_hit_list_get_count, list.raw()));
    check(belay_hit_list_read(list.raw(), 0, hits.size(), hits.data()));
    return hits;
  }
};

// An empty index.
inline SearchIndex search_index(const Stream& stream, Normalization normalization) {
  return detail::make<SearchIndex>(belay_search_index_create, stream.raw(), normalization.raw());
}

}  // namespace belay::inline v1

#endif
