#pragma once

#include <memory>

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

  // Scores some left strings, with temporaries that do not grow with the number of pairs.
  void run(Work& work, Rows rows, const Output& output);

 private:
  void run_jaccard(Work& work, Rows rows, const Output& output) const;

  const StringSet& left_;
  const StringSet& right_;
  Metric metric_;
  kernels::Selection selection_;

  std::shared_ptr<const Tokens> left_tokens_;
  std::shared_ptr<const Tokens> right_tokens_;
};

}  // namespace belay::similarity
