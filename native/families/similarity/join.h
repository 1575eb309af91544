#pragma once

#include <chrono>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>

#include "belay/join.h"
#include "core/stream_pool.h"
#include "families/similarity/comparison.h"
#include "families/similarity/indexes/indexed_join.h"
#include "families/similarity/match_list.h"
#include "families/similarity/string_set.h"
#include "families/similarity/tile.h"

namespace belay::similarity {

// Matching, a tile of left strings at a time, through an index or by comparing all pairs.
//
// Neither a tile's time nor its number of matches is known beforehand, so each tile is sized from what the ones before
// took and found, and one that overflows its room is run again. On a GPU the next tile runs on a second stream while
// this one's matches are fetched and sorted. None of this can change the result.
class Join : Immovable {
 public:
  // With no `right`, the left set against itself.
  Join(Stream& stream, std::shared_ptr<const StringSet> left, const std::shared_ptr<const StringSet>& right,
       const belay_match_query& query);

  [[nodiscard]] belay_join_progress progress() const;

  // Callers take turns. `deliver` is given the batch, which counts as taken unless it throws.
  void next(FunctionRef<void(MatchList)> deliver);

 private:
  // Returns the first tile that has room for its matches, and leaves those after it running.
  std::pair<Rows, MatchList> finish_tile();

  // Of the tile that is to be finished next. Without an index, that tile is then running.
  Tile::Plan next_plan();

  void start_tiles();
  [[nodiscard]] bool ranks_next_tile() const;
  [[nodiscard]] bool ranks_many_matches() const;
  [[nodiscard]] Tile::Plan plan_from(uint32_t first) const;
  void adapt_to_time(const Tile::Plan& plan, std::chrono::duration<double> time);
  void adapt_to_matches(const Tile::Plan& plan, uint64_t found);
  void require_within_limit(uint64_t matches) const;

  // First, so that the sets keep the context alive for the rest.
  const std::shared_ptr<const StringSet> left_;
  const bool is_within_;
  const std::shared_ptr<const StringSet> right_;

  const uint64_t best_;         // 0 for all
  const bool merges_mirrored_;  // then no string's matches are complete before the end
  const uint64_t max_matches_;
  const float cutoff_;

  std::mutex turn_mutex_;  // for all but the progress
  Comparison comparison_;
  bool is_planned_ = false;
  std::unique_ptr<IndexedJoin> index_;  // null for all pairs
  Stream& stream_;
  std::optional<StreamPool::Lease> second_stream_;
  std::deque<Tile> running_;
  uint64_t started_ = 0;                 // tiles
  uint64_t work_per_tile_;               // for time
  uint64_t rows_per_tile_ = UINT32_MAX;  // for room
  uint64_t capacity_;
  bool fills_best_ = false;  // whether the last tile's strings had, on average, at least half of `best_` matches
  MatchList held_;           // for merging

  mutable std::mutex progress_mutex_;
  belay_join_progress progress_;  // changed under both locks
};

// All of a join's matches, within the default limit if the query has none.
MatchList find_matches(Stream& stream, std::shared_ptr<const StringSet> left,
                       const std::shared_ptr<const StringSet>& right, belay_match_query query);

}  // namespace belay::similarity
