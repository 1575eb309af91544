#include "families/similarity/indexes/partition_index.h"

#include <algorithm>
#include <map>

#include "families/similarity/indexes/postings.h"
#include "families/similarity/symbol_pattern.h"

namespace belay::similarity {
namespace {

using kernels::Edits;
using kernels::Profile;

// How many edits a match may have.
struct EditBound {
  Edits edits;
  double least_score;  // may be 0 or less
  uint32_t most_edits;

  [[nodiscard]] uint32_t before_parity(uint32_t a_length, uint32_t b_length) const {
    const uint32_t greatest = kernels::greatest_distance(edits, a_length, b_length);
    return std::min({static_cast<uint32_t>((1 - least_score) * greatest), greatest, most_edits});
  }

  [[nodiscard]] uint32_t between(uint32_t a_length, uint32_t b_length) const {
    const uint32_t most = before_parity(a_length, b_length);
    // Insertions and deletions alone have the parity of the difference in length.
    return edits == Edits::kIndel && most > 0 ? most - (most + a_length + b_length) % 2 : most;
  }

  // With a string of any length, but no more than `length`. A match with d edits is at most d symbols longer.
  [[nodiscard]] uint32_t with_any(uint32_t length) const {
    const double most =
        least_score <= 0 ? length : (1 - least_score) / least_score * kernels::greatest_distance(edits, length, length);
    return static_cast<uint32_t>(std::min<double>(most, std::min(length, most_edits)));
  }

  // For each length of one string, this holds for an interval of the other's.
  [[nodiscard]] bool allows(uint32_t a_length, uint32_t b_length) const {
    return std::max(a_length, b_length) - std::min(a_length, b_length) <= before_parity(a_length, b_length);
  }

  [[nodiscard]] uint32_t least_shared(uint32_t a_length, uint32_t b_length) const {
    const uint32_t kept = kernels::greatest_distance(edits, a_length, b_length) - between(a_length, b_length);
    return edits == Edits::kIndel ? kept / 2 : kept;
  }
};

// The even segments of any string of one length.
struct Partition {
  uint32_t length;
  uint32_t segments;
  uint32_t gap;  // symbols between two segments. OSA needs one, or a swap could change both

  [[nodiscard]] bool has_empty_segments() const { return segments * (1 + gap) > length + gap; }

  [[nodiscard]] uint32_t start(uint32_t segment) const {
    return static_cast<uint32_t>(uint64_t{segment} * (length + gap) / segments);
  }
  [[nodiscard]] uint32_t size(uint32_t segment) const { return start(segment + 1) - gap - start(segment); }

  // Which a segment's symbols then extend.
  [[nodiscard]] Key key(Key of_length, uint32_t segment) const { return of_length.with(segments).with(segment); }
};

// The indexed strings of one length.
struct LengthBucket {
  uint32_t length;
  uint32_t strings;

  // One for the left strings that are no longer than these, and a finer one if longer ones may have more edits.
  std::vector<Partition> partitions;

  // Each string is also posted under this alone, for when no partition serves.
  [[nodiscard]] Key key(uint64_t group) const { return Key().with(group).with(length); }
};

std::vector<LengthBucket> buckets_for(const StringTable& table, std::span<const uint32_t> indexed, EditBound bound) {
  std::map<uint32_t, uint32_t> counts;
  for (const uint32_t string : indexed) {
    ++counts[static_cast<uint32_t>(table.strings()[string].size())];
  }
  std::vector<LengthBucket> buckets;
  for (const auto& [length, strings] : counts) {
    std::vector<Partition> partitions;
    for (const uint32_t edits : {bound.between(length, length), bound.with_any(length)}) {
      const Partition partition{length, edits + 1, bound.edits == Edits::kOsa ? 1U : 0U};
      if (!partition.has_empty_segments() && (partitions.empty() || partitions.back().segments <= edits)) {
        partitions.push_back(partition);
      }
    }
    buckets.push_back({length, strings, std::move(partitions)});
  }
  return buckets;
}

struct PartitionIndex final : Index {
  PartitionIndex(ThreadPool& threads, const StringTable& table, std::span<const uint32_t> indexed, Edits edits,
                 float least, uint32_t most_edits)
      : rights(table),
        cutoff(least),
        bound{edits, least_exact_score(cutoff), most_edits},
        buckets(buckets_for(rights, indexed, bound)),
        postings(threads, indexed, [this](uint32_t right, auto& listings) { return post(right, listings); }) {}

  uint64_t post(uint32_t string, std::vector<Listing>& listings) const {
    const Profile& right = rights.profile(string);
    const LengthBucket& bucket = *std::ranges::lower_bound(buckets, right.length, {}, &LengthBucket::length);
    const Key key = bucket.key(right.group);
    listings.push_back({key, right.length});
    const std::u32string_view text = rights.strings()[right.index];
    for (const Partition& partition : bucket.partitions) {
      for (uint32_t segment = 0; segment < partition.segments; ++segment) {
        const std::u32string_view symbols = text.substr(partition.start(segment), partition.size(segment));
        listings.push_back({partition.key(key, segment).with(symbols), right.length});
      }
    }
    return right.signature;
  }

  [[nodiscard]] std::unique_ptr<Lookup> new_lookup(Lefts lefts, Effort& effort) const override;

  const StringTable& rights;
  const float cutoff;
  const EditBound bound;
  const std::vector<LengthBucket> buckets;  // by length
  const Postings postings;
};

class PartitionLookup final : public Lookup {
 public:
  PartitionLookup(const PartitionIndex& index, const StringTable& lefts, Effort& effort)
      : Lookup(index.rights.size()),
        index_(index),
        lefts_(lefts),
        effort_(effort),
        pattern_({SymbolMetric::kEdits, index.bound.edits}, effort) {}

 private:
  void search(uint32_t left, const Best& /*best*/, Candidates& candidates, std::vector<Hit>& hits) override {
    add_candidates(left, candidates);
    if (!candidates.list().empty()) {
      verify(left, candidates.list(), hits);
    }
  }

  void add_candidates(uint32_t left, Candidates& candidates) {
    const Profile& own = lefts_.profile(left);
    const auto is_too_short = [&](const LengthBucket& bucket) {
      return bucket.length < own.length && !index_.bound.allows(own.length, bucket.length);
    };
    for (auto bucket = std::ranges::partition_point(index_.buckets, is_too_short);
         bucket != index_.buckets.end() && index_.bound.allows(own.length, bucket->length); ++bucket) {
      const uint32_t shared = index_.bound.least_shared(own.length, bucket->length);
      choose_probes(own, *bucket);
      index_.postings.collect(probes_, candidates, effort_,
                              [&](const Posting& right) { return right.may_share(own, shared); });
    }
  }

  // The paper's multi-match-aware selection: with at most k edits, some segment i is unchanged and has i edits before
  // it, and so at most k - i after it. Both bound how far it has moved.
  void choose_probes(const Profile& left, const LengthBucket& bucket) {
    probes_.clear();
    const uint32_t edits = index_.bound.between(left.length, bucket.length);
    const Probe whole{bucket.key(left.group), bucket.length, bucket.length};
    const auto partition = std::ranges::upper_bound(bucket.partitions, edits, {}, &Partition::segments);
    // There are up to k^2 / 2 probes, which for long strings may be more than there are strings.
    if (partition == bucket.partitions.end() || uint64_t{edits} * edits / 2 + edits >= bucket.strings) {
      probes_.push_back(whole);
      return;
    }
    const std::u32string_view text = lefts_.strings()[left.index];
    const int64_t growth = int64_t{left.length} - bucket.length;
    for (uint32_t segment = 0; segment <= edits; ++segment) {
      const Key key = partition->key(whole.key, segment);
      const int64_t start = partition->start(segment);
      const uint32_t size = partition->size(segment);
      const uint32_t after = edits - segment;
      const int64_t last = std::min({start + segment, start + growth + after, int64_t{left.length} - size});
      for (int64_t at = std::max({start - segment, start + growth - after, int64_t{0}}); at <= last; ++at) {
        effort_.spend(size);
        probes_.emplace_back(whole).key = key.with(text.substr(static_cast<size_t>(at), size));
      }
    }
  }

  void verify(uint32_t left, std::span<const uint32_t> candidates, std::vector<Hit>& hits) {
    const Strings& rights = index_.rights.strings();
    for (const uint32_t right : candidates) {
      __builtin_prefetch(rights[right].data());
    }
    pattern_.assign(lefts_.strings()[left]);
    for (const uint32_t right : candidates) {
      const uint32_t distance = pattern_.distance(rights[right]);
      const float score = pattern_.similarity_at(distance, rights[right]);
      if (score >= index_.cutoff && distance <= index_.bound.most_edits) {
        hits.push_back({right, score});
      }
    }
  }

  const PartitionIndex& index_;
  const StringTable& lefts_;
  Effort& effort_;
  SymbolPattern pattern_;
  std::vector<Probe> probes_;
};

std::unique_ptr<Lookup> PartitionIndex::new_lookup(Lefts lefts, Effort& effort) const {
  return std::make_unique<PartitionLookup>(*this, lefts.table, effort);
}

}  // namespace

std::unique_ptr<Index> new_partition_index(ThreadPool& threads, const StringTable& right,
                                           std::span<const uint32_t> indexed, Edits edits, float cutoff,
                                           uint32_t most_edits) {
  return std::make_unique<PartitionIndex>(threads, right, indexed, edits, cutoff, most_edits);
}

}  // namespace belay::similarity
