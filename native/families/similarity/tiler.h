#pragma once

#include <chrono>
#include <deque>
#include <memory>
#include <optional>

#include "core/stream_pool.h"
#include "families/similarity/all_pairs.h"
#include "families/similarity/indexes/indexed_join.h"
#include "families/similarity/matcher.h"
#include "families/similarity/request.h"
#include "families/similarity/tile.h"

namespace belay::similarity {

// Matching a tile of left strings at a time, through an index or by comparing all pairs.
//
// Neither a tile's time nor its number of matches is known beforehand, so each tile is sized from what the ones before
// took and found, and one that overflows its match buffer is run again. On a GPU the next tile runs on a second stream
// while this one's matches are fetched and sorted. None of this can change the result.
class Tiler final : public Matcher {
 public:
  Tiler(Stream& stream, std::shared_ptr<AllPairs> pairs, const Request& request);

  Batch next(uint32_t first, uint64_t before) override;

 private:
  Batch finish_tile();

  // Of the tile that is to be finished next. Without an index, that tile is then running.
  Tile::Plan next_plan();

  void start_tiles();
  [[nodiscard]] bool ranks_next_tile() const;
  [[nodiscard]] bool ranks_many_matches() const;
  [[nodiscard]] Tile::Plan plan_from(uint32_t first) const;

  void adapt_to_time(const Tile::Plan& plan, std::chrono::duration<double> time);
  void adapt_to_matches(const Tile::Plan& plan, uint64_t found);

  const std::shared_ptr<AllPairs> owner_;
  AllPairs& pairs_;
  const Request request_;
  bool is_planned_ = false;
  std::unique_ptr<IndexedJoin> index_;  // null for all pairs

  Stream& stream_;
  std::optional<StreamPool::Lease> second_stream_;
  std::deque<Tile> running_;
  uint64_t started_ = 0;  // tiles

  uint32_t first_ = 0;  // these two are the arguments of the call under way
  uint64_t before_ = 0;

  uint64_t work_per_tile_;               // for time
  uint64_t rows_per_tile_ = UINT32_MAX;  // for room
  uint64_t capacity_;
  bool fills_best_ = false;  // whether the last tile's strings had, on average, at least half of their best matches
};

}  // namespace belay::similarity
