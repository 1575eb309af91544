#pragma once

#include <memory>
#include <span>

#include "families/similarity/comparison.h"
#include "families/similarity/indexes/equal_strings.h"
#include "families/similarity/indexes/index.h"
#include "families/similarity/tile.h"

namespace belay::similarity {

// Matching through an index, on the host's threads. Equal right strings are indexed once, and equal left strings of one
// tile are looked up once.
class IndexedJoin : Immovable {
 public:
  [[nodiscard]] static bool is_possible(Metric metric, float cutoff);

  // Builds the index. The comparison must outlive this.
  IndexedJoin(Stream& stream, Comparison& comparison, float cutoff);

  // What a Tile gives: each string's `best` matches, or all for 0. Once it has found more than `capacity` it starts on
  // no further string, so `found` may then be too low.
  [[nodiscard]] Tile::Result match(Rows rows, uint64_t best, uint64_t capacity) const;

  // Whether looking these left strings up takes no more Effort than that. Finding out takes no more either.
  [[nodiscard]] bool costs_at_most(std::span<const uint32_t> lefts, double nanoseconds) const;

 private:
  class Worker;

  // Deals out the positions below `count`, to a Worker on each thread, and returns the Workers' matches.
  MatchList for_each(size_t count, int64_t nanoseconds, FunctionRef<void(Worker&, size_t)> task) const;

  ThreadPool& threads_;
  const Comparison& comparison_;
  const EqualStrings rights_;
  const std::unique_ptr<Index> index_;
};

}  // namespace belay::similarity
