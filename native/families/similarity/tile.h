#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "core/allocation.h"
#include "families/similarity/all_pairs.h"
#include "families/similarity/match_list.h"

namespace belay::similarity {

// The matching of some left strings, from when it is queued until its matches are on the host.
class Tile {
 public:
  static constexpr uint64_t kMostKeptInOrder = 32;
  struct Plan {
    Rows rows;
    uint64_t work;  // in pairs of short strings
    float cutoff;
    uint64_t best;  // 0 for all

    // Whether the device finds each string's best. If not, it lists up to `capacity` matches, and may stop
    // counting them beyond `limit`.
    bool is_ranked;
    uint64_t capacity;
    uint64_t limit;

    bool is_timed;
    ExcludedBits excluded{};
  };

  Tile(Stream& stream, AllPairs& pairs, const Plan& plan);

  [[nodiscard]] const Plan& plan() const { return plan_; }

  struct Result {
    uint64_t found;
    std::optional<MatchList> matches;  // in order; none if there was no room for all that were found
    std::chrono::nanoseconds duration;
  };

  // Waits for it.
  Result finish();

 private:
  // A GPU keeps k matches in order at a cost of about k squared. So for a large k it first finds a floor for each
  // string, which is a lower bound on its k-th best rank, and then lists the matches that reach it: a few more than k.
  [[nodiscard]] bool uses_floors() const;
  void find_floors();

  // Queues a pass over all the pairs, into new memory.
  void run(kernels::Keeping keeping, uint64_t slots, uint64_t capacity);

  [[nodiscard]] Result take_listed() const;
  [[nodiscard]] Result take_ranked() const;
  [[nodiscard]] Result take_above_floors();

  Stream& stream_;
  AllPairs& pairs_;
  Plan plan_;
  std::shared_ptr<Allocation> memory_;  // the slots; or the count, and then the matches
  std::shared_ptr<Allocation> floors_;
  std::shared_ptr<Allocation> excluded_;
  std::unique_ptr<Marker> started_;
  std::unique_ptr<Marker> ended_;
};

}  // namespace belay::similarity
