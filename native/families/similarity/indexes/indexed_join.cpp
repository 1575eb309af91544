#include "families/similarity/indexes/indexed_join.h"

#include <algorithm>
#include <chrono>

#include "core/context.h"
#include "families/similarity/indexes/cosine_index.h"
#include "families/similarity/indexes/jaccard_index.h"
#include "families/similarity/indexes/partition_index.h"
#include "families/similarity/indexes/vocabulary_index.h"

namespace belay::similarity {
namespace {

std::unique_ptr<Index> new_index(const Comparison& comparison, std::span<const uint32_t> indexed, float cutoff) {
  ThreadPool& threads = comparison.right().context().threads();
  const Metric metric = comparison.metric();
  switch (metric.unit) {
    case Metric::kSymbols:
      return new_partition_index(threads, comparison.right().table(), indexed, metric.symbols.edits, cutoff,
                                 comparison.selection().least.most_edits);
    case Metric::kTokenSets:
      return new_jaccard_index(threads, comparison.tokens().right(), indexed, cutoff);
    case Metric::kNgrams:
      return new_cosine_index(threads, comparison.tokens(), indexed, cutoff);
    default:
      return new_vocabulary_index(threads, comparison.tokens().right(), indexed, metric.symbols.edits, cutoff);
  }
}

// One may be the string itself.
uint64_t hits_for(uint64_t best) { return best == 0 ? UINT64_MAX : best + 1; }

Lefts lefts_of(const Comparison& comparison) {
  return {comparison.left().table(), comparison.metric().unit == Metric::kSymbols ? nullptr : &comparison.tokens()};
}

}  // namespace

// One thread's state.
class IndexedJoin::Worker {
 public:
  Worker(const IndexedJoin& join, Effort::Budget& budget, ExcludedBits excluded)
      : effort(budget),
        join_(join),
        excluded_{excluded.empty() ? nullptr : excluded.data()},
        lookup_(join.rights_->index->new_lookup(lefts_of(join.comparison_), effort)) {}

  // The right strings of the left one's group that reach the cutoff, equal ones included; but only the best `most`.
  std::span<const Hit> hits_of(uint32_t left, uint64_t most) {
    const kernels::Profile& own = join_.comparison_.left().table().profile(left);
    const bool ignores_blanks = join_.comparison_.selection().ignores_blanks;
    hits_.clear();
    if (ignores_blanks && own.is_blank()) {
      return hits_;
    }
    Best best{most, {}};
    if (excluded_.bits != nullptr) {
      best.is_excluded = [this](Hit hit) { return first_kept(hit.right) == EqualStrings::kNone; };
    }
    for (const Hit hit : lookup_->find(left, best)) {
      const kernels::Profile& other = join_.comparison_.right().table().profile(hit.right);
      if (other.group == own.group && !(ignores_blanks && other.is_blank())) {
        uint32_t right = first_kept(hit.right);
        for (uint64_t taken = 0; taken < most && right != EqualStrings::kNone; ++taken) {
          hits_.push_back({std::exchange(right, first_kept(join_.rights_->strings.next(right))), hit.score});
        }
      }
    }
    if (hits_.size() > most) {
      const auto end = hits_.begin() + static_cast<ptrdiff_t>(most);
      std::ranges::nth_element(hits_, end, {}, [](Hit hit) { return std::pair(-hit.score, hit.right); });
      hits_.erase(end, hits_.end());
    } else if (most != UINT64_MAX && join_.rights_->cutoff <= 0 &&
               join_.comparison_.metric().unit != Metric::kSymbols) {
      add_unrelated(most);
    }
    return hits_;
  }

  Effort effort;
  MatchList matches;

 private:
  // Of a string, or kNone, and the equal ones after it.
  [[nodiscard]] uint32_t first_kept(uint32_t right) const {
    while (right != EqualStrings::kNone && excluded_.has(right)) {
      right = join_.rights_->strings.next(right);
    }
    return right;
  }

  // The strings that share no token all score 0, so the first of them are the best.
  void add_unrelated(uint64_t most) {
    std::ranges::sort(hits_, {}, &Hit::right);
    const size_t related = hits_.size();
    const StringTable& rights = join_.comparison_.right().table();
    size_t next_related = 0;
    for (uint32_t right = 0; right < rights.size() && hits_.size() < most; ++right) {
      effort.spend(1);
      if (next_related < related && hits_[next_related].right == right) {
        ++next_related;
      } else if (!excluded_.has(right) &&
                 !(join_.comparison_.selection().ignores_blanks && rights.profile(right).is_blank())) {
        hits_.push_back({right, 0});
      }
    }
  }

  const IndexedJoin& join_;
  const kernels::Excluded excluded_;
  std::unique_ptr<Lookup> lookup_;
  std::vector<Hit> hits_;
};

// Far below this a filter rejects nothing, and at 0 every pair matches.
bool RightIndex::is_possible(const Comparison& comparison, float cutoff, uint64_t best) {
  constexpr float kLeastCutoff = 0.01F;
  const Metric metric = comparison.metric();
  if (metric.unit == Metric::kTokenSets || metric.unit == Metric::kNgrams) {
    return cutoff >= kLeastCutoff || (best > 0 && !comparison.right().is_grouped());
  }
  return metric.symbols.family == SymbolMetric::kEdits &&
         (cutoff >= kLeastCutoff || comparison.selection().least.most_edits < kernels::Quota::kAnyEdits);
}

RightIndex::RightIndex(const Comparison& comparison, float least)
    : cutoff(least),
      strings(comparison.right().context().threads(), comparison.right().table(), {0, comparison.right().size()}),
      index(new_index(comparison, strings.firsts(), cutoff)) {}

IndexedJoin::IndexedJoin(const Comparison& comparison, std::shared_ptr<const RightIndex> rights, double nanoseconds)
    : threads_(comparison.right().context().threads()),
      comparison_(comparison),
      rights_(std::move(rights)),
      budget_(static_cast<int64_t>(std::min(nanoseconds, kEndless))) {}

MatchList IndexedJoin::for_each(size_t count, Effort::Budget& budget, ExcludedBits excluded,
                                FunctionRef<void(Worker&, size_t)> task) const {
  constexpr size_t kTurnsPerThread = 64;
  const size_t grain = count / (kTurnsPerThread * threads_.threads()) + 1;

  std::atomic<size_t> next = 0;
  std::vector<MatchList> lists(std::min(threads_.threads(), count));
  threads_.for_each(lists.size(), [&](size_t own) {
    Worker worker(*this, budget, excluded);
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

Tile::Result IndexedJoin::match(Rows rows, uint64_t best, uint64_t capacity, ExcludedBits excluded) const {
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

  const MatchList listed = for_each(lefts.firsts().size(), budget_, excluded, [&](Worker& worker, size_t position) {
    if (!may_go_on()) {
      return;
    }
    uint32_t left = lefts.firsts()[position];
    const std::span hits = worker.hits_of(left, hits_for(best));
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

bool IndexedJoin::costs_at_most(std::span<const uint32_t> lefts, uint64_t best, double nanoseconds) const {
  try {
    Effort::Budget budget = static_cast<int64_t>(std::min(nanoseconds, kEndless));
    for_each(lefts.size(), budget, {},
             [&](Worker& worker, size_t position) { worker.hits_of(lefts[position], hits_for(best)); });
    return true;
  } catch (const Effort::Exhausted&) {
    return false;
  }
}

}  // namespace belay::similarity
