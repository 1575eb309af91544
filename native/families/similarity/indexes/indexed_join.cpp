#include "families/similarity/indexes/indexed_join.h"

#include <algorithm>
#include <chrono>

#include "core/context.h"
#include "families/similarity/indexes/partition_index.h"
#include "families/similarity/indexes/prefix_index.h"
#include "families/similarity/indexes/vocabulary_index.h"

namespace belay::similarity {
namespace {

std::unique_ptr<Index> new_index(Stream& stream, Comparison& comparison, std::span<const uint32_t> indexed,
                                 float cutoff) {
  ThreadPool& threads = stream.context().threads();
  const Metric metric = comparison.metric();
  if (metric.unit == Metric::kSymbols) {
    return new_partition_index(threads, comparison.left().table(), comparison.right().table(), indexed,
                               metric.symbols.edits, cutoff);
  }
  const auto [left, right] = comparison.tokens(stream);
  return metric.unit == Metric::kTokenSets
             ? new_prefix_index(threads, *left, *right, indexed, cutoff)
             : new_vocabulary_index(threads, *left, *right, indexed, metric.symbols.edits, cutoff);
}

}  // namespace

// One thread's state.
class IndexedJoin::Worker {
 public:
  Worker(const IndexedJoin& join, Effort::Budget& budget)
      : effort(budget), join_(join), lookup_(join.index_->new_lookup(effort)) {}

  // The right strings of the left one's group that reach the cutoff, equal ones included; but only the best `most`.
  std::span<const Hit> hits_of(uint32_t left, uint64_t most) {
    const uint64_t group = join_.comparison_.left().table().group_of(left);
    hits_.clear();
    for (const Hit hit : lookup_->find(left)) {
      if (join_.comparison_.right().table().group_of(hit.right) == group) {
        uint32_t right = hit.right;
        for (uint64_t taken = 0; taken < most && right != EqualStrings::kNone; ++taken) {
          hits_.push_back({std::exchange(right, join_.rights_.next(right)), hit.score});
        }
      }
    }
    if (hits_.size() > most) {
      const auto end = hits_.begin() + static_cast<ptrdiff_t>(most);
      std::ranges::nth_element(hits_, end, {}, [](Hit hit) { return std::pair(-hit.score, hit.right); });
      hits_.erase(end, hits_.end());
    }
    return hits_;
  }

  Effort effort;
  MatchList matches;

 private:
  const IndexedJoin& join_;
  std::unique_ptr<Lookup> lookup_;
  std::vector<Hit> hits_;
};

// Far below this a filter turns nothing away, and at 0 every pair matches.
bool IndexedJoin::is_possible(Metric metric, float cutoff) {
  constexpr float kLeastCutoff = 0.01F;
  return cutoff >= kLeastCutoff && (metric.unit == Metric::kTokenSets || metric.symbols.family == SymbolMetric::kEdits);
}

IndexedJoin::IndexedJoin(Stream& stream, Comparison& comparison, float cutoff)
    : threads_(stream.context().threads()),
      comparison_(comparison),
      rights_(threads_, comparison.right().table(), {0, comparison.right().size()}),
      index_(new_index(stream, comparison, rights_.firsts(), cutoff)) {}

MatchList IndexedJoin::for_each(size_t count, int64_t nanoseconds, FunctionRef<void(Worker&, size_t)> task) const {
  constexpr size_t kTurnsPerThread = 64;
  const size_t grain = count / (kTurnsPerThread * threads_.threads()) + 1;
  Effort::Budget budget = nanoseconds;
  std::atomic<size_t> next = 0;
  std::vector<MatchList> lists(std::min(threads_.threads(), count));
  threads_.for_each(lists.size(), [&](size_t own) {
    Worker worker(*this, budget);
    for (size_t first = next.fetch_add(grain); first < count; first = next.fetch_add(grain)) {
      for (size_t position = first; position < std::min(first + grain, count); ++position) {
        task(worker, position);
      }
    }
    worker.effort.settle();
    lists[own] = std::move(worker.matches);
  });
  MatchList all;
  for (const MatchList& list : lists) {
    all.insert(all.end(), list.begin(), list.end());
  }
  return all;
}

Tile::Result IndexedJoin::match(Rows rows, uint64_t best, uint64_t capacity) const {
  constexpr uint64_t kRowCost = 100;
  constexpr uint64_t kMatchCost = 5;
  const auto started = std::chrono::steady_clock::now();
  const StringTable& left_table = comparison_.left().table();
  const EqualStrings lefts(threads_, left_table, rows);
  std::atomic<uint64_t> found = 0;
  std::atomic<bool> is_whole = true;
  const auto may_go_on = [&] {
    if (found <= capacity) {
      return true;
    }
    is_whole = false;
    return false;
  };

  const MatchList listed = for_each(lefts.firsts().size(), INT64_MAX, [&](Worker& worker, size_t position) {
    if (!may_go_on()) {
      return;
    }
    uint32_t left = lefts.firsts()[position];
    const std::span hits = worker.hits_of(left, best == 0 ? UINT64_MAX : best + 1);  // one may be the string itself
    for (; left != EqualStrings::kNone && !hits.empty() && may_go_on(); left = lefts.next(left)) {
      worker.effort.spend(kRowCost + kMatchCost * hits.size());
      const size_t before = worker.matches.size();
      for (const Hit hit : hits) {
        if (comparison_.selection().pairs(left_table.profile(left), comparison_.right().table().profile(hit.right))) {
          worker.matches.push_back({left, hit.right, hit.score});
        }
      }
      found += worker.matches.size() - before;
    }
  });
  Tile::Result result{found, {}, {}};
  if (is_whole) {
    result.matches = best_in_order(threads_, listed, rows, best);
  }
  result.duration = std::chrono::steady_clock::now() - started;
  return result;
}

bool IndexedJoin::costs_at_most(std::span<const uint32_t> lefts, double nanoseconds) const {
  try {
    for_each(lefts.size(), static_cast<int64_t>(std::min(nanoseconds, 1e18)),
             [&](Worker& worker, size_t position) { worker.hits_of(lefts[position], 1); });
    return true;
  } catch (const Effort::Exhausted&) {
    return false;
  }
}

}  // namespace belay::similarity
