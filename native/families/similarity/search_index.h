#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "belay/search_index.h"
#include "families/similarity/string_set.h"

namespace belay::similarity {

// A list of strings that changes while it is searched, by the logarithmic method: Bentley and Saxe, "Decomposable
// searching problems I: static-to-dynamic transformation" (1980).
//
// The strings lie in a few immutable sets, the segments, each several times as large as the next. New strings form a
// new last segment, merged with any earlier segments that would be too small beside it. A removal only marks its
// string, which matching then skips, until enough of a segment is marked to be worth rebuilding it. A pass of searches
// takes the segments as they are when it starts, and so never waits for a change.
class SearchIndex : Immovable {
 public:
  // Refuses an unknown normalisation.
  SearchIndex(Stream& stream, belay_normalization normalization);

  [[nodiscard]] Context& context() const { return *context_; }
  [[nodiscard]] belay_normalization normalization() const { return normalization_; }
  [[nodiscard]] uint64_t size() const { return current()->size; }

  // The strings are normalised already. Returns the first of their consecutive ids. A call that fails changes nothing.
  uint64_t add(const Strings& strings);

  // Returns whether the string was there.
  bool remove(uint64_t id);

  // For one normalised string. Ordered by best score, then id.
  [[nodiscard]] HitList search(const Strings& wanted, const belay_match_query& query) const;

 private:
  class Segment;

  // A segment, and how much of it had been removed at some time.
  struct Part {
    std::shared_ptr<Segment> segment;
    uint32_t removed = 0;
    uint64_t removed_weight = 0;

    [[nodiscard]] uint64_t live_weight() const;
  };

  struct Snapshot {
    std::vector<Part> parts;  // in order of id
    uint64_t size = 0;
    uint64_t next_id = 0;
  };

  [[nodiscard]] std::shared_ptr<const Snapshot> current() const;
  void publish(std::shared_ptr<const Snapshot> snapshot);

  [[nodiscard]] std::vector<std::optional<HitList>> search_together(std::span<const Search* const> searches) const;

  // Makes one segment of parts [first, end), as many before them as are too small beside it, and `added`. It leaves out
  // the removed strings, and the one with the id `dropped`.
  void rebuild(Snapshot& snapshot, size_t first, size_t end, const Strings& added, uint64_t dropped) const;

  const std::shared_ptr<Context> context_;  // first, so that it outlives the segments
  const belay_normalization normalization_;

  std::mutex change_mutex_;  // held across a whole change
  mutable std::mutex snapshot_mutex_;
  std::shared_ptr<const Snapshot> snapshot_ = std::make_shared<const Snapshot>();
  mutable SearchQueue<HitList> searches_;
};

}  // namespace belay::similarity
