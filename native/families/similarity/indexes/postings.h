// The inverted lists under every index. A filter posts each right string under some keys, and probes some keys for a
// left one, such that any two that match have a key in common: a signature scheme, in the terms of Arasu, Ganti and
// Kaushik, "Efficient exact set-similarity joins" (2006).
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/thread_pool.h"
#include "families/similarity/indexes/index.h"
#include "families/similarity/key.h"
#include "kernels/similarity/selection.h"

namespace belay::similarity {

// A right string, with enough data to reject most non-matches without a cache miss.
struct Posting {
  uint64_t signature;  // see kernels::Profile
  uint32_t string;
  uint32_t length;  // in whatever the filter measures

  // `shared` is at most either length. A bit that only one signature has stands for a symbol that is not shared.
  [[nodiscard]] bool may_share(const kernels::Profile& left, uint32_t shared) const {
    return kernels::count_bits(left.signature & ~signature) <= left.length - shared &&
           kernels::count_bits(signature & ~left.signature) <= length - shared;
  }
};

// Posts a string under a key.
struct Listing {
  Key key;
  uint32_t length;
};

// Asks for the postings under a key that have a length in a range.
struct Probe {
  Key key;
  uint32_t shortest;
  uint32_t longest;
};

// Keys are not stored, so a probe may also yield a few postings of other keys. Immutable.
class Postings {
 public:
  // post(string, listings) appends a string's listings and returns its signature. It is called on several threads.
  Postings(ThreadPool& threads, std::span<const uint32_t> strings,
           FunctionRef<uint64_t(uint32_t, std::vector<Listing>&)> post);

  // Adds the strings whose postings pass may_match(posting).
  template <class Filter>
  void collect(std::span<const Probe> probes, Candidates& candidates, Effort& effort, const Filter& may_match) const {
    constexpr uint64_t kProbeCost = 40;
    constexpr uint64_t kPostingCost = 4;
    for (const Probe& probe : probes) {  // so that their cache misses overlap
      __builtin_prefetch(bucket(probe.key).data());
    }
    for (const Probe& probe : probes) {
      const std::span all = bucket(probe.key);
      const auto first = std::ranges::lower_bound(all, probe.shortest, {}, &Posting::length);
      auto posting = first;
      for (; posting != all.end() && posting->length <= probe.longest; ++posting) {
        if (may_match(*posting)) {
          candidates.add(posting->string);
        }
      }
      effort.spend(kProbeCost + kPostingCost * static_cast<uint64_t>(posting - first));
    }
  }

 private:
  // A hash table of its own for some of the keys, which one thread builds.
  struct Shard {
    std::vector<uint32_t> starts;   // of a power of two of buckets, and the end
    std::vector<Posting> postings;  // by bucket, and then by length

    [[nodiscard]] size_t bucket_of(uint64_t hash) const { return hash & (starts.size() - 2); }
  };

  static constexpr size_t kShardBits = 6;
  static size_t shard_of(Key key) { return key.hash >> (64 - kShardBits); }

  [[nodiscard]] std::span<const Posting> bucket(Key key) const {
    const Shard& shard = shards_[shard_of(key)];
    const size_t index = shard.bucket_of(key.hash);
    return std::span(shard.postings).first(shard.starts[index + 1]).subspan(shard.starts[index]);
  }

  std::array<Shard, size_t{1} << kShardBits> shards_;
};

}  // namespace belay::similarity
