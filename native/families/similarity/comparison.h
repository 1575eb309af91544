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

  // Scores some left strings, with temporaries that do not grow with the number of pairs.
  void run(Work& work, Rows rows, const Output& output);

 private:
  void prepare_tokens(Work& work);
  void run_jaccard(Work& work, Rows rows, const Output& output) const;

  const StringSet& left_;
  const StringSet& right_;
  Metric metric_;
  kernels::Selection selection_;

  // Of the whole sets, from the first run on, for a metric over tokens.
  std::shared_ptr<const Tokens> left_tokens_;
  std::shared_ptr<const Tokens> right_tokens_;
};

}  // namespace belay::similarity
