#pragma once

#include <memory>
#include <span>

#include "families/similarity/comparison.h"
#include "families/similarity/indexes/equal_strings.h"
#include "families/similarity/indexes/index.h"
#include "families/similarity/tile.h"

namespace belay::similarity {

// A comparison's right strings, indexed. Equal ones are indexed once.
struct RightIndex {
  [[nodiscard]] static bool is_possible(const Comparison& comparison, float cutoff, uint64_t best);

  // The comparison has been prepared. Only its right set must outlive this.
  RightIndex(const Comparison& comparison, float least);

  const float cutoff;
  const EqualStrings strings;
  const std::unique_ptr<Index> index;
};

// Matching through an index, on the host's threads. Equal left strings of one tile are looked up once.
class IndexedJoin : Immovable {
 public:
  static constexpr double kEndless = 1e18;
  // The comparison has been prepared, and must outlive this. Matching throws Effort::Exhausted once it has spent the
  // nanoseconds.
  IndexedJoin(const Comparison& comparison, std::shared_ptr<const RightIndex> rights, double nanoseconds = kEndless);

  // What a Tile gives: each string's `best` matches, or all for 0. Once it has found more than `capacity` it starts on
  // no further string, so `found` may then be too low.
  [[nodiscard]] Tile::Result match(Rows rows, uint64_t best, uint64_t capacity, ExcludedBits excluded = {}) const;

  // Whether looking these left strings up takes no more Effort than that. Finding out takes no more either.
  [[nodiscard]] bool costs_at_most(std::span<const uint32_t> lefts, uint64_t best, double nanoseconds) const;

 private:
  class Worker;

  // Divides the positions in [0, count) among Workers, one on each thread, and returns the Workers' matches.
  MatchList for_each(size_t count, Effort::Budget& budget, ExcludedBits excluded,
                     FunctionRef<void(Worker&, size_t)> task) const;

  ThreadPool& threads_;
  const Comparison& comparison_;
  const std::shared_ptr<const RightIndex> rights_;
  mutable Effort::Budget budget_;
};

}  // namespace belay::similarity
