#pragma once

#include <list>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "base/basics.h"
#include "core/context.h"
#include "families/similarity/match_list.h"
#include "families/similarity/strings.h"

namespace belay::similarity {

struct Search {
  const Strings& strings;
  const uint64_t* groups;  // null, or a key for each string
  belay_match_query query;
};

// Lets searches of one set or index share passes over it, since a pass for a hundred strings costs little more than for
// one.
//
// It has no thread and adds no delay. Only a few passes run at once. A caller that may start one runs its own search
// together with all the waiting searches that have an equal query. So a lone search starts at once, and batches grow
// with the load.
template <class Result>  // a MatchList or a HitList
class SearchQueue : Immovable {
 public:
  // Gives the matches of searches that have equal queries. It may give none for one that fails, unless that one is
  // alone.
  using Pass = FunctionRef<std::vector<std::optional<Result>>(std::span<const Search* const>)>;

  Result run(const Search& search, const Context& context, Pass pass);

 private:
  struct Waiter;

  // These need the lock.
  void wait_for_turn(Waiter& own, size_t turns, std::unique_lock<std::mutex>& lock);
  std::list<Waiter*> take_batch(Waiter& leader);
  void offer_turn();

  std::mutex mutex_;
  std::list<Waiter*> waiting_;
  size_t passes_ = 0;
};

}  // namespace belay::similarity
