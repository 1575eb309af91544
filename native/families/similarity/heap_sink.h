// How the CPU keeps each left string's best k matches.
#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <type_traits>
#include <utility>

#include "kernels/similarity/pair_sinks.h"

namespace belay::similarity {

// A MatchSink whose k ranks for a string are a binary min-heap, so that an insertion costs log k rather than k. The
// heap is laid out backwards: its root, the k-th best so far, is the last slot, where MatchSink::row looks for it.
struct HeapSink {
  static constexpr bool kSelects = true;
  static constexpr bool kHasCutoff = true;

  // A string's heap is changed under one of these. Its root may be read without.
  using Locks = std::array<std::mutex, 256>;

  struct Row {
    kernels::MatchSink::Row base;
    Locks& locks;

    [[nodiscard]] bool may_want(float highest_possible_score) const { return base.may_want(highest_possible_score); }

    [[nodiscard]] kernels::Quota least_shared(const kernels::Selection& selection) const {
      return base.least_shared(selection);
    }

    void take_score(uint32_t right, float score) const {
      const kernels::u64 rank = kernels::Rank::of(right, score).value;
      if (score >= base.cutoff && rank > node(0).load(std::memory_order_relaxed) && !base.sink.excluded.has(right)) {
        const std::lock_guard lock(locks[base.left % locks.size()]);
        replace_root(rank);
      }
    }

    template <class Result>
    void take_distances(uint32_t count, Result result) const {
      for (uint32_t index = 0; index < count; ++index) {
        const kernels::Edited pair = result(index);
        const auto kept = static_cast<float>(pair.greatest - pair.distance);
        if (kept >= (base.cutoff - kernels::MatchSink::Row::kMargin) * static_cast<float>(pair.greatest) &&
            pair.is_selected) {
          take_score(pair.right, kernels::edit_similarity(pair.distance, pair.greatest));
        }
      }
    }

   private:
    [[nodiscard]] std::atomic_ref<kernels::u64> node(size_t index) const {
      return std::atomic_ref(base.sink.ranks_of(base.left)[base.sink.slots - 1 - index]);
    }

    void replace_root(kernels::u64 rank) const {
      const auto value = [&](size_t index) { return node(index).load(std::memory_order_relaxed); };
      if (rank < value(0)) {
        return;  // it has risen meanwhile
      }
      size_t hole = 0;
      for (size_t child = 1; child < base.sink.slots; child = 2 * hole + 1) {
        child += static_cast<size_t>(child + 1 < base.sink.slots && value(child + 1) < value(child));
        if (value(child) > rank) {
          break;
        }
        node(std::exchange(hole, child)).store(value(child), std::memory_order_relaxed);
      }
      node(hole).store(rank, std::memory_order_relaxed);
    }
  };

  // Other threads' writes keep evicting a heap's root from this thread's cache.
  void prefetch(uint32_t left) const { __builtin_prefetch(ranked.ranks_of(left) + ranked.slots - 1); }

  static bool has_given_up() { return false; }
  [[nodiscard]] Row row(uint32_t left) const { return {ranked.row(left), locks}; }

  kernels::MatchSink ranked;
  Locks& locks;
};

// Calls `run` with the sink that a pass on the CPU uses for the given one.
template <class Sink, class Run>
void with_cpu_sink(const Sink& sink, const Run& run) {
  if constexpr (std::is_same_v<Sink, kernels::MatchSink>) {
    if (sink.keeping == kernels::Keeping::kBest) {
      HeapSink::Locks locks;
      run(HeapSink{sink, locks});
      return;
    }
  }
  run(sink);
}

}  // namespace belay::similarity
