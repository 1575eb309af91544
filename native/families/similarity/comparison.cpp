#include "families/similarity/comparison.h"

#include "base/error.h"
#include "core/context.h"
#include "core/transfer.h"
#include "families/similarity/engine.h"
#include "families/similarity/monge_elkan.h"
#include "families/similarity/unicode.h"

namespace belay::similarity {
namespace {

constexpr uint64_t kShortLength = 32;

}  // namespace

Comparison::Comparison(const StringSet& left, const StringSet& right, Metric metric,
                       const kernels::Selection& selection)
    : left_(left), right_(right), metric_(metric), selection_(selection), right_weight_(weight_of(right)) {
  if (left.normalization() != right.normalization()) {
    fail(BELAY_ERROR_ARGUMENT, "the left set's normalisation is '{}' and the right set's is '{}'; they must be equal",
         name_of_normalization(left.normalization()), name_of_normalization(right.normalization()));
  }
}

uint64_t Comparison::weight_of(const StringSet& set) {
  return std::max<uint64_t>(set.table().strings().code_points() / std::max(set.size(), 1U) / kShortLength, 1);
}

uint64_t Comparison::work_per_launch(Context& context) {
  constexpr uint64_t kCyclesPerPair = 16;  // an edit distance takes about 3, and Monge-Elkan about 20
  return context.backend().traits().launch_cycles / kCyclesPerPair;
}

uint64_t Comparison::work_of(uint32_t left, uint64_t pairs) const {
  constexpr uint64_t kLeastPairs =
      64;  // a string is compared with a whole group of patterns, however few it is paired with
  const uint64_t weight = std::max<uint64_t>(left_.table().profile(left).length / kShortLength, 1);
  return std::max(pairs, kLeastPairs) * weight * right_weight_;
}

std::vector<Rows> Comparison::rows_of_launches(Context& context) const {
  // A block takes a warp's worth of left strings and a group of right ones. A launch with fewer blocks than
  // multiprocessors is no shorter.
  const uint64_t groups = std::max(right_.size() / (right_weight_ > kShortLength ? 1U : 128U), 1U);
  const uint64_t least = kernels::kWarpThreads * divide_up(context.backend().device().processors, groups);
  const uint64_t fitting = work_per_launch(context) / std::max(right_.size(), 1U) / right_weight_ / weight_of(left_);
  const auto each = static_cast<uint32_t>(std::min<uint64_t>(std::max(fitting, least), left_.size()));
  std::vector<Rows> parts;
  for (uint32_t first = 0; first < left_.size(); first += each) {
    parts.push_back({first, std::min(each, left_.size() - first)});
  }
  return parts;
}

void Comparison::run(Work& work, std::span<const Rows> parts, const Output& output) {
  if (parts.empty() || parts.front().count == 0 || right_.size() == 0) {
    return;
  }
  if (metric_.unit != Metric::kSymbols) {
    tokens(work.stream());
  }
  if (metric_.unit != Metric::kSymbols && metric_.unit != Metric::kTokenSets) {
    run_monge_elkan(work, metric_.symbols, left_tokens_, parts, *right_tokens_, selection_, output);
    return;
  }
  for (const Rows rows : parts) {
    const Work::Frame frame(work);
    if (metric_.unit == Metric::kTokenSets) {
      run_jaccard(work, rows, output);
    } else {
      SymbolJob job(work, metric_.symbols, left_.table(), rows, right_.table(), selection_, output);
      engine_for<Engine>(work).run(work, job);
    }
  }
}

// For small sets on a GPU this is most of the time, so the two sides are split at once.
Comparison::BothTokens Comparison::tokens(Stream& stream) {
  if (!left_tokens_ && &left_ == &right_) {
    left_tokens_ = right_tokens_ = left_.tokens(stream, selection_.pairing);
  } else if (!left_tokens_ || !right_tokens_) {
    stream.context().threads().for_each(2, [&](size_t side) {
      (side == 0 ? left_tokens_ : right_tokens_) = (side == 0 ? left_ : right_).tokens(stream, selection_.pairing);
    });
  }
  return {left_tokens_.get(), right_tokens_.get()};
}

void Comparison::run_jaccard(Work& work, Rows rows, const Output& output) const {
  const auto left = Tokens::part_of(work.stream(), left_tokens_, rows);
  const auto places = uploaded(work.stream(), left->places_in(*right_tokens_), purposes::kTemporary);
  TokenJob job(*left, *right_tokens_, selection_, output);
  job.scorer = kernels::TokenJaccard{left->lists(), right_tokens_->lists(), places->as<const int64_t>()};
  job.accesses.push_back(places->whole(Access::kRead));
  engine_for<Engine>(work).run(work, job);
}

}  // namespace belay::similarity
