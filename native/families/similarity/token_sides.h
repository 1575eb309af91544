#pragma once

#include <memory>

#include "families/similarity/metric.h"
#include "families/similarity/string_set.h"
#include "families/similarity/symbol_job.h"

namespace belay::similarity {

// In a search the left strings are short-lived queries against a long-lived set: they play no part in the n-grams'
// frequencies, and an index is worth keeping.
enum class Use : uint8_t { kJoin, kSearch };

// The tokens of two whole sets, with what a metric over tokens needs of both. Immutable, as far as a caller can tell.
class TokenSides : Immovable {
 public:
  TokenSides(Stream& stream, const StringSet& left, const StringSet& right, Metric metric, kernels::Pairing pairing,
             Use use);

  [[nodiscard]] const Tokens& left() const { return *left_; }
  [[nodiscard]] const Tokens& right() const { return *right_; }

  // These point to host memory, and are each only for the metrics that merge lists as they do.
  [[nodiscard]] kernels::TokenMerge merge() const {
    return {left_->host_lists(), right_->host_lists(), places_.on_host.data()};
  }
  [[nodiscard]] kernels::NgramCosine cosine() const;

  // Scores some left strings on the device. No launch spans two of the parts.
  void run(Work& work, std::span<const Rows> parts, const kernels::Selection& selection, const Output& output) const;

 private:
  void weigh_ngrams(const StringSet& right, bool counts_left);
  void run_merging(Work& work, Rows rows, const kernels::Selection& selection, const Output& output) const;

  Metric metric_;
  std::shared_ptr<const Tokens> left_;
  std::shared_ptr<const Tokens> right_;
  Uploadable<int64_t> places_;
  std::shared_ptr<const NgramWeights> left_weights_;
  std::shared_ptr<const NgramWeights> right_weights_;
};

}  // namespace belay::similarity
