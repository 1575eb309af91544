#include "families/similarity/search_index.h"

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "core/context.h"
#include "families/similarity/normalization.h"
#include "families/similarity/request.h"
#include "families/similarity/search.h"

namespace belay::similarity {
namespace {

// A segment weighs at least this many times the next. A larger ratio makes searches quicker and changes slower.
constexpr uint64_t kSegmentRatio = 6;

// Rebuilding a segment of this weight costs about as much as making any.
constexpr uint64_t kLeastSegmentWeight = 2048;

// A segment is rebuilt once more than 1 / kMostRemovedPart of its weight has been removed.
constexpr uint64_t kMostRemovedPart = 8;

constexpr uint64_t kNoId = UINT64_MAX;

// What it costs to copy strings.
uint64_t weight_of_strings(uint64_t strings, uint64_t code_points) { return 8 * strings + code_points; }

}  // namespace

class SearchIndex::Segment : Immovable {
 public:
  Segment(Stream& stream, Strings strings, std::vector<uint64_t> own_ids, belay_normalization normalization)
      : set(std::make_shared<const StringSet>(stream, std::move(strings), nullptr, normalization)),
        ids(std::move(own_ids)),
        removed_bits_(divide_up(ids.size(), 32)) {}

  [[nodiscard]] const Strings& strings() const { return set->table().strings(); }
  [[nodiscard]] uint64_t weight() const { return weight_of_strings(ids.size(), strings().code_points()); }

  // These two need the index's change_mutex_.
  [[nodiscard]] bool has(uint32_t string) const { return !kernels::Excluded{removed_bits_.data()}.has(string); }
  void remove(uint32_t string) {
    const std::lock_guard lock(mutex_);
    removals_.push_back(string);
    flip(removed_bits_, string);
  }

  // The ExcludedBits of the first so many removals.
  [[nodiscard]] std::vector<uint32_t> removed_bits(uint32_t count) const {
    if (count == 0) {
      return {};
    }
    const std::lock_guard lock(mutex_);
    std::vector<uint32_t> bits = removed_bits_;
    for (const uint32_t later : std::span(removals_).subspan(count)) {
      flip(bits, later);
    }
    return bits;
  }

  const std::shared_ptr<const StringSet> set;
  const std::vector<uint64_t> ids;  // ascending

 private:
  static void flip(std::vector<uint32_t>& bits, uint32_t string) { bits[string / 32] ^= 1U << string % 32; }

  mutable std::mutex mutex_;
  std::vector<uint32_t> removals_;  // in order, so that a search can undo those that came after its snapshot
  std::vector<uint32_t> removed_bits_;
};

uint64_t SearchIndex::Part::live_weight() const { return segment->weight() - removed_weight; }

SearchIndex::SearchIndex(Stream& stream, belay_normalization normalization)
    : context_(stream.context().shared_from_this()), normalization_(normalization) {
  const Normalizer known(normalization);
}

std::shared_ptr<const SearchIndex::Snapshot> SearchIndex::current() const {
  const std::lock_guard lock(snapshot_mutex_);
  return snapshot_;
}

// The old snapshot is freed after the lock has been released.
void SearchIndex::publish(std::shared_ptr<const Snapshot> snapshot) {
  const std::lock_guard lock(snapshot_mutex_);
  snapshot_.swap(snapshot);
}

uint64_t SearchIndex::add(const Strings& strings) {
  const std::lock_guard lock(change_mutex_);
  auto next = std::make_shared<Snapshot>(*current());
  uint64_t code_points = strings.code_points();
  for (const Part& part : next->parts) {
    code_points += part.live_weight() - weight_of_strings(part.segment->ids.size() - part.removed, 0);
  }
  if (next->size + strings.size() > limits::kStringsPerSet || code_points > limits::kCodePointsPerSet) {
    fail(BELAY_ERROR_LIMIT, "the index would have {} strings of {} code points, but the limits are {} and {}",
         next->size + strings.size(), code_points, limits::kStringsPerSet, limits::kCodePointsPerSet);
  }
  const uint64_t first_id = next->next_id;
  if (strings.size() > 0) {
    rebuild(*next, next->parts.size(), next->parts.size(), strings, kNoId);
    next->size += strings.size();
    next->next_id += strings.size();
    publish(std::move(next));
  }
  return first_id;
}

bool SearchIndex::remove(uint64_t id) {
  const std::lock_guard lock(change_mutex_);
  auto next = std::make_shared<Snapshot>(*current());
  const auto part = std::ranges::find_if(next->parts, [&](const Part& own) { return own.segment->ids.back() >= id; });
  if (part == next->parts.end()) {
    return false;
  }
  const std::shared_ptr<Segment> segment = part->segment;
  const auto string = static_cast<uint32_t>(std::ranges::lower_bound(segment->ids, id) - segment->ids.begin());
  if (segment->ids[string] != id || !segment->has(string)) {
    return false;
  }

  ++part->removed;
  part->removed_weight += weight_of_strings(1, segment->strings()[string].size());
  if (part->removed_weight * kMostRemovedPart > segment->weight()) {
    const auto index = static_cast<size_t>(part - next->parts.begin());
    rebuild(*next, index, index + 1, {}, id);
  } else {
    segment->remove(string);  // last, so that a failure changes nothing
  }
  --next->size;
  publish(std::move(next));
  return true;
}

void SearchIndex::rebuild(Snapshot& snapshot, size_t first, size_t end, const Strings& added, uint64_t dropped) const {
  std::vector<Part>& parts = snapshot.parts;
  uint64_t weight = weight_of_strings(added.size(), added.code_points());
  for (size_t part = first; part < end; ++part) {
    weight += parts[part].live_weight();
  }
  while (first > 0 && parts[first - 1].live_weight() < std::max(kSegmentRatio * weight, kLeastSegmentWeight)) {
    weight += parts[--first].live_weight();
  }

  Strings strings;
  std::vector<uint64_t> ids;
  for (size_t part = first; part < end; ++part) {
    const Segment& segment = *parts[part].segment;
    for (uint32_t string = 0; string < segment.ids.size(); ++string) {
      if (segment.has(string) && segment.ids[string] != dropped) {
        strings.push_back(segment.strings()[string]);
        ids.push_back(segment.ids[string]);
      }
    }
  }
  for (size_t string = 0; string < added.size(); ++string) {
    strings.push_back(added[string]);
    ids.push_back(snapshot.next_id + string);
  }

  const auto place =
      parts.erase(parts.begin() + static_cast<ptrdiff_t>(first), parts.begin() + static_cast<ptrdiff_t>(end));
  if (!ids.empty()) {
    const StreamPool::Lease lease(context_->work_streams());
    parts.insert(place,
                 {std::make_shared<Segment>(lease.stream(), std::move(strings), std::move(ids), normalization_)});
  }
}

HitList SearchIndex::search(const Strings& wanted, const belay_match_query& query) const {
  const Metric metric = similarity_metric(query.metric);
  if (metric.unit == Metric::kNgrams) {
    fail(BELAY_ERROR_ARGUMENT,
         "an index cannot be searched by n-gram cosine, since each change would alter every string's weights; "
         "search a string set");
  }
  // So that an empty index refuses a bad query too.
  static_cast<void>(Request::of(query, UINT32_MAX, false).selection(metric, kernels::Pairing::kAll));
  return searches_.run({wanted, nullptr, query}, *context_,
                       [this](std::span<const Search* const> searches) { return search_together(searches); });
}

// The snapshot is taken while all these searches are under way, so it is of a moment during each.
std::vector<std::optional<HitList>> SearchIndex::search_together(std::span<const Search* const> searches) const {
  const std::shared_ptr<const Snapshot> snapshot = current();
  const SearchBatch batch(*context_, normalization_, searches);
  std::vector<HitList> lists(searches.size());
  for (const Part& part : snapshot->parts) {
    auto hits = lists.begin();
    for (const MatchList& matches : batch.matches_in(part.segment->set, part.segment->removed_bits(part.removed))) {
      for (const belay_match& match : matches) {
        hits->push_back({part.segment->ids[match.right], match.score, 0});
      }
      ++hits;
    }
  }

  const uint64_t best = searches.front()->query.best;
  std::vector<std::optional<HitList>> results;
  for (HitList& hits : lists) {
    std::ranges::sort(hits, {}, [](const belay_hit& hit) { return std::pair(-hit.score, hit.id); });
    if (best > 0 && hits.size() > best) {
      hits.resize(best);
    }
    results.push_back(batch.within_limit(std::move(hits)));
  }
  return results;
}

}  // namespace belay::similarity
