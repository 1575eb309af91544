#pragma once

#include <memory>
#include <span>
#include <vector>

#include "families/similarity/metric.h"
#include "families/similarity/string_set.h"
#include "families/similarity/symbol_job.h"

namespace belay::similarity {

// One metric between the selected pairs of two sets, which must outlive it.
class Comparison {
 public:
  // Refuses sets that were normalised differently.
  Comparison(const StringSet& left, const StringSet& right, Metric metric, const kernels::Selection& selection);

  [[nodiscard]] const StringSet& left() const { return left_; }
  [[nodiscard]] const StringSet& right() const { return right_; }
  [[nodiscard]] Metric metric() const { return metric_; }
  [[nodiscard]] const kernels::Selection& selection() const { return selection_; }

  // Of the whole sets, made at first need. They live as long as this does.
  struct BothTokens {
    const Tokens* left;
    const Tokens* right;
  };
  BothTokens tokens(Stream& stream);

  // Work is counted in pairs of short strings. A pair of longer ones counts as the product of their weights.
  [[nodiscard]] static uint64_t weight_of(const StringSet& set);  // of its mean string
  [[nodiscard]] static uint64_t work_per_launch(Context& context);
  [[nodiscard]] uint64_t work_of(uint32_t left, uint64_t pairs) const;

  // All the left strings, in parts that keep a GPU's launches short when each is compared with all the right ones.
  [[nodiscard]] std::vector<Rows> rows_of_launches(Context& context) const;

  // Scores some left strings, with temporaries that do not grow with the number of pairs.
  void run(Work& work, std::span<const Rows> parts, const Output& output);
  void run(Work& work, Rows rows, const Output& output) { run(work, std::span(&rows, 1), output); }

 private:
  void run_jaccard(Work& work, Rows rows, const Output& output) const;

  const StringSet& left_;
  const StringSet& right_;
  Metric metric_;
  kernels::Selection selection_;
  uint64_t right_weight_;

  std::shared_ptr<const Tokens> left_tokens_;
  std::shared_ptr<const Tokens> right_tokens_;
};

}  // namespace belay::similarity
