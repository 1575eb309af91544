#pragma once

#include "base/basics.h"
#include "families/similarity/match_list.h"

namespace belay::similarity {

// Finds a request's matches, a few left strings or records at a time.
class Matcher : Immovable {
 public:
  struct Batch {
    Rows rows;
    MatchList matches;  // in order
  };

  virtual ~Matcher() = default;

  // The matches of one or more rows from `first` on. `first` is where the last batch ended, or where it began to retry
  // it after a failure. `before` counts the matches found so far: the call may fail as soon as the total is known to
  // exceed the request's limit.
  virtual Batch next(uint32_t first, uint64_t before) = 0;
};

}  // namespace belay::similarity
