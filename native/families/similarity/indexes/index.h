// Exact matching without looking at every pair: an index over the right strings yields a left string's candidates,
// among which are all its matches, and the metric's own steps then score those.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/basics.h"
#include "families/similarity/effort.h"

namespace belay::similarity {

// The threshold for a filter's real-number bounds. It is below the exact score of any pair whose f32 score reaches the
// cutoff.
inline double least_exact_score(float cutoff) { return static_cast<double>(cutoff) - 1e-6; }

// A set of right strings.
class Candidates {
 public:
  explicit Candidates(size_t rights) : is_listed_(rights) {}

  [[nodiscard]] std::span<const uint32_t> list() const { return list_; }

  void add(uint32_t right) {
    if (!is_listed_[right]) {
      list_.push_back(right);
      is_listed_[right] = true;
    }
  }

  void clear() {
    for (const uint32_t right : list_) {
      is_listed_[right] = false;
    }
    list_.clear();
  }

 private:
  std::vector<bool> is_listed_;
  std::vector<uint32_t> list_;
};

struct Hit {
  uint32_t right;
  float score;
};

// How many of a string's best hits are wanted.
struct Best {
  uint64_t count = UINT64_MAX;
  std::function<bool(Hit)> is_excluded;  // may be empty; such a hit does not count
};

// One thread's use of an index, with its working memory.
class Lookup : Immovable {
 public:
  explicit Lookup(size_t rights) : candidates_(rights) {}
  virtual ~Lookup() = default;

  // The indexed strings of the left one's group that reach the cutoff, in no order, and perhaps some that do so in
  // other groups. It may leave out those that are not among the best. The result lasts until the next call.
  std::span<const Hit> find(uint32_t left, const Best& best = {}) {
    candidates_.clear();
    hits_.clear();
    search(left, best, candidates_, hits_);
    return hits_;
  }

 private:
  // Both start empty. The hits' scores are bit-identical to those from comparing all pairs.
  virtual void search(uint32_t left, const Best& best, Candidates& candidates, std::vector<Hit>& hits) = 0;

  Candidates candidates_;
  std::vector<Hit> hits_;
};

class StringTable;
class TokenSides;

// What is looked up.
struct Lefts {
  const StringTable& table;
  const TokenSides* tokens;  // null unless the metric needs them
};

// For one metric and cutoff, over right strings that must outlive it. Immutable, and in host memory.
class Index : Immovable {
 public:
  virtual ~Index() = default;
  [[nodiscard]] virtual std::unique_ptr<Lookup> new_lookup(Lefts lefts, Effort& effort) const = 0;
};

}  // namespace belay::similarity
