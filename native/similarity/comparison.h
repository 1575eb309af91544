#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "belay/similarity.h"
#include "similarity/engine.h"
#include "similarity/string_set.h"

namespace belay::similarity {

// Refuses sets that cannot be compared.
void require_comparable(const StringSet& left, const StringSet& right);

// One similarity between two sets, planned as tiles of left strings so that no launch and no table grows with the
// product of their sizes. Whatever the tiles need is allocated here, before any result is written.
class Comparison {
 public:
  struct Tile {
    Rows rows;
    std::shared_ptr<const Tokens> tokens;  // of these rows, for a metric over tokens
  };

  Comparison(Stream& stream, const StringSet& left, const StringSet& right, belay_similarity metric);

  // None if either set is empty.
  [[nodiscard]] const std::vector<Tile>& tiles() const { return tiles_; }

  // The sink counts left strings from the tile's first.
  void run(const Tile& tile, const ScoreSinks& sink, const Access& output) const;

 private:
  void plan_token_tiles(uint32_t max_rows);

  Stream& stream_;
  const StringSet& left_;
  const StringSet& right_;
  std::vector<Tile> tiles_;
  std::shared_ptr<const Tokens> right_tokens_;
  std::optional<View> token_scores_;  // room for the largest tile's
};

}  // namespace belay::similarity
