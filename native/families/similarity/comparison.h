#pragma once

#include <memory>
#include <span>
#include <vector>

#include "families/similarity/all_pairs.h"
#include "families/similarity/metric.h"
#include "families/similarity/token_sides.h"

namespace belay::similarity {

// One metric between the selected pairs of two sets, which must outlive it.
class Comparison final : public AllPairs {
 public:
  // Refuses sets that were normalised differently.
  Comparison(const StringSet& left, const StringSet& right, Metric metric, const kernels::Selection& selection,
             Use use = Use::kJoin);

  // Which pairs matching compares. Refuses keys on one side alone.
  static kernels::Pairing pairing_of(const StringSet& left, const StringSet& right);

  [[nodiscard]] const StringSet& left() const override { return left_; }
  [[nodiscard]] const StringSet& right() const override { return right_; }
  [[nodiscard]] Metric metric() const { return metric_; }
  [[nodiscard]] const kernels::Selection& selection() const { return selection_; }
  [[nodiscard]] Use use() const { return use_; }

  // Whether comparing all pairs is mostly a Sieve's work.
  [[nodiscard]] bool is_sieved() const;

  // Makes the tokens, if the metric needs them and they are not there yet.
  void prepare(Stream& stream);
  [[nodiscard]] const TokenSides& tokens() const { return *tokens_; }

  // Work is counted in pairs of short strings. A pair of longer ones counts as the product of their weights.
  [[nodiscard]] static uint64_t weight_of(const StringSet& set);  // of its mean string
  [[nodiscard]] static uint64_t work_per_launch(Context& context);
  [[nodiscard]] uint64_t work_of(uint32_t left, uint64_t pairs) const override;
  [[nodiscard]] uint64_t least_tile_rows() const override;

  // All the left strings, in parts that keep a GPU's launches short when each is compared with all the right ones.
  [[nodiscard]] std::vector<Rows> rows_of_launches(Context& context) const;

  void run(Work& work, std::span<const Rows> parts, const Output& output);
  void run(Work& work, Rows rows, const Output& output) override { run(work, std::span(&rows, 1), output); }

  std::unique_ptr<IndexedJoin> choose_index(Stream& stream, float cutoff, uint64_t best) override;

 private:
  const StringSet& left_;
  const StringSet& right_;
  Metric metric_;
  kernels::Selection selection_;
  Use use_;
  uint64_t right_weight_;
  std::unique_ptr<const TokenSides> tokens_;
};

}  // namespace belay::similarity
