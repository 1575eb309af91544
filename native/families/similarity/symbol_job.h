#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "families/similarity/metric.h"
#include "families/similarity/string_table.h"
#include "kernels/similarity/pair_scorers.h"
#include "kernels/similarity/pair_sinks.h"

namespace belay::similarity {

using Sinks = std::variant<kernels::MatrixSink, kernels::SparseSink, kernels::MatchSink>;

// Where a pass's results go.
struct Output {
  Sinks sink;
  std::vector<Access> accesses;  // the sink's
};

// Some rows of one table, as texts, against all of another, as patterns; with the memory that either back end needs.
class SymbolJob {
 public:
  SymbolJob(Stream& stream, SymbolMetric metric, const StringTable& texts, Rows rows, const StringTable& patterns,
            const kernels::Selection& selection, Output output);

  [[nodiscard]] SymbolMetric metric() const { return metric_; }
  [[nodiscard]] const kernels::Selection& selection() const { return selection_; }
  [[nodiscard]] const Sinks& sink() const { return sink_; }
  [[nodiscard]] const std::vector<Access>& accesses() const { return accesses_; }

  // The submission must run this first.
  [[nodiscard]] const kernels::EncodedTexts& encoding() const { return encoding_; }

  // Both in the order that the selection needs.
  [[nodiscard]] const kernels::Texts& texts() const { return texts_; }
  [[nodiscard]] kernels::Patterns patterns(LengthClass length_class) const;

  // The next two add to accesses(), so they come before the submission.

  // Memory that the submission writes before it reads.
  Allocation& add_scratch(size_t bytes);

  // For every pair, but as yet with no scratch.
  kernels::LongJaro prepare_long_jaro();

 private:
  Allocation& keep(std::shared_ptr<Allocation> memory, Access::Mode mode);

  Stream& stream_;
  SymbolMetric metric_;
  const StringTable& text_table_;
  const StringTable& pattern_table_;
  kernels::Selection selection_;
  Sinks sink_;
  std::vector<Access> accesses_;
  std::vector<std::shared_ptr<Allocation>> kept_;
  kernels::EncodedTexts encoding_{};
  kernels::Texts texts_{};
};

}  // namespace belay::similarity
