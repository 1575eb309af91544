#include "families/similarity/comparison.h"

#include "base/error.h"
#include "core/context.h"
#include "families/similarity/engine.h"
#include "families/similarity/indexes/planner.h"
#include "families/similarity/sieve.h"
#include "families/similarity/unicode.h"

namespace belay::similarity {
namespace {

constexpr uint64_t kShortLength = 32;

}  // namespace

Comparison::Comparison(const StringSet& left, const StringSet& right, Metric metric,
                       const kernels::Selection& selection, Use use)
    : left_(left), right_(right), metric_(metric), selection_(selection), use_(use), right_weight_(weight_of(right)) {
  if (left.normalization() != right.normalization()) {
    fail(BELAY_ERROR_ARGUMENT, "the left set's normalisation is '{}' and the right set's is '{}'; they must be equal",
         name_of_normalization(left.normalization()), name_of_normalization(right.normalization()));
  }
}

kernels::Pairing Comparison::pairing_of(const StringSet& left, const StringSet& right) {
  if (left.is_grouped() != right.is_grouped()) {
    fail(BELAY_ERROR_ARGUMENT,
         "the {} strings have group keys and the {} ones do not; both sides need them, or neither",
         left.is_grouped() ? "left" : "right", left.is_grouped() ? "right" : "left");
  }
  return left.pairing();
}

void Comparison::prepare(Stream& stream) {
  if (metric_.unit != Metric::kSymbols && !tokens_) {
    tokens_ = std::make_unique<const TokenSides>(stream, left_, right_, metric_, selection_.pairing, use_);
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
  // A string is compared with a whole group of patterns, however few it is paired with.
  constexpr uint64_t kLeastPairs = 64;
  const uint64_t weight = std::max<uint64_t>(left_.table().profile(left).length / kShortLength, 1);
  return std::max(pairs, kLeastPairs) * weight * right_weight_;
}

bool Comparison::is_sieved() const {
  return right_.context().is_host() && metric_.unit == Metric::kSymbols && right_weight_ == 1 &&
         Sieve::suits(metric_.symbols, selection_);
}

uint64_t Comparison::least_tile_rows() const {
  constexpr uint64_t kSieveGain = 32;  // it makes comparing cheaper, and preparing more costly
  return AllPairs::least_tile_rows() * (is_sieved() ? kSieveGain : 1);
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
    prepare(work.stream());
    tokens_->run(work, parts, selection_, output);
    return;
  }
  for (const Rows rows : parts) {
    const Work::Frame frame(work);
    engine_for<Engine>(work).run(
        work, SymbolJob(work, metric_.symbols, left_.table(), rows, right_.table(), selection_, output));
  }
}

std::unique_ptr<IndexedJoin> Comparison::choose_index(Stream& stream, float cutoff, uint64_t best) {
  return plan_index(stream, *this, cutoff, best);
}

}  // namespace belay::similarity
