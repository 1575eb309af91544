#include "similarity/matches.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <unordered_set>

#include "core/error.h"
#include "core/limits.h"
#include "core/transfer.h"
#include "similarity/comparison.h"

namespace belay::similarity {
namespace {

static_assert(sizeof(belay_match) == sizeof(kernels::Match));

constexpr double kThresholdTolerance = 1e-6;
constexpr uint64_t kFirstCapacity = uint64_t{1} << 16;

// The least float that passes, so that comparing floats is the same as comparing with the threshold itself.
float cutoff_for(double threshold) {
  const double least = threshold - kThresholdTolerance;
  const auto nearest = static_cast<float>(least);
  return static_cast<double>(nearest) < least ? std::nextafter(nearest, 1.0F) : nearest;
}

// Gathers the matches of one tile after another. How many there will be is unknown, so a tile whose matches overflow
// the room is run again with enough, and later tiles keep that much.
class Collector {
 public:
  Collector(Stream& stream, const belay_match_query& query)
      : stream_(stream),
        cutoff_(cutoff_for(query.threshold)),
        max_matches_(query.max_matches == 0 ? limits::kDefaultMatches : query.max_matches) {}

  void collect(const Comparison& comparison, const Comparison::Tile& tile, uint64_t pairs) {
    while (true) {
      // The count comes first, and starts as zero like all new memory.
      const uint64_t capacity = std::min(capacity_, pairs);
      const auto found = Allocation::on_device(stream_, bytes_for(capacity), Purpose::kTemporary);
      const kernels::MatchSink sink{found->as<uint64_t>(),
                                    found->as<kernels::Match>(bytes_for(0)),
                                    capacity,
                                    max_matches_ - matches_.size(),
                                    tile.rows.first,
                                    cutoff_};
      comparison.run(tile, sink, found->whole(Access::kWrite));

      uint64_t count = 0;
      download(stream_, *found, {0, sizeof count}, &count);
      if (count > max_matches_ - matches_.size()) {
        fail(BELAY_ERROR_LIMIT,
             "at least {} pairs match, which is more than the limit of {}; raise the threshold or the limit",
             matches_.size() + count, max_matches_);
      }
      if (count <= capacity) {
        append(*found, count);
        return;
      }
      capacity_ = count + count / 8;
    }
  }

  MatchList take() { return std::move(matches_); }

 private:
  static size_t bytes_for(uint64_t matches) { return sizeof(uint64_t) + matches * sizeof(belay_match); }

  void append(Allocation& found, uint64_t count) {
    matches_.resize(matches_.size() + count);
    const std::span added = std::span(matches_).last(count);
    download(stream_, found, {bytes_for(0), bytes_for(count)}, added.data());
    std::ranges::sort(added, {}, [](const belay_match& m) { return std::tuple(m.left, -m.score, m.right); });
  }

  Stream& stream_;
  const float cutoff_;
  const uint64_t max_matches_;
  uint64_t capacity_ = kFirstCapacity;
  MatchList matches_;
};

}  // namespace

MatchList find_matches(Stream& stream, const StringSet& left, const StringSet& right, const belay_match_query& query) {
  if (std::isnan(query.threshold) || query.threshold < 0 || query.threshold > 1) {
    fail(BELAY_ERROR_ARGUMENT, "the threshold is {}, but must be from 0 to 1", query.threshold);
  }
  const Comparison comparison(stream, left, right, query.metric);
  Collector collector(stream, query);
  for (const Comparison::Tile& tile : comparison.tiles()) {
    collector.collect(comparison, tile, uint64_t{tile.rows.count} * right.size());
  }
  return collector.take();
}

MatchList select_one_to_one(std::span<const belay_match> matches) {
  const auto unscored = std::ranges::find_if(matches, [](const belay_match& m) { return std::isnan(m.score); });
  if (unscored != matches.end()) {
    fail(BELAY_ERROR_ARGUMENT, "the score of match {} is NaN", unscored - matches.begin());
  }
  MatchList best_first(matches.begin(), matches.end());
  std::ranges::sort(best_first, {}, [](const belay_match& m) { return std::tuple(-m.score, m.left, m.right); });

  MatchList selected;
  std::unordered_set<uint32_t> lefts;
  std::unordered_set<uint32_t> rights;
  for (const belay_match& match : best_first) {
    if (!lefts.contains(match.left) && rights.insert(match.right).second) {
      lefts.insert(match.left);
      selected.push_back(match);
    }
  }
  std::ranges::sort(selected, {}, &belay_match::left);
  return selected;
}

}  // namespace belay::similarity
