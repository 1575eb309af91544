#include "families/similarity/indexes/planner.h"

#include <algorithm>
#include <cmath>

#include "core/context.h"
#include "families/similarity/indexes/postings.h"

namespace belay::similarity {
namespace {

// An index that is built and then rejected adds at most this fraction to the time.
constexpr double kMostBuildShare = 0.25;

constexpr uint32_t kLeastSampledSearch = 512;

// A GPU compares all pairs unless that takes this long, and the host's threads would be this many times as quick.
constexpr double kLeastGpuNanoseconds = 50e6;
constexpr double kLeastGainOverGpu = 4;

// How many CPU threads, as estimated below, equal an H100 at comparing all pairs. For edit distances the host cannot
// beat it.
double threads_worth_a_gpu(Metric metric) { return metric.unit == Metric::kBestTokens ? 350 : 850; }

// Estimates for one CPU thread, in the nanoseconds of Effort.
class Costs {
 public:
  explicit Costs(const Comparison& comparison) : comparison_(comparison) {}

  [[nodiscard]] double of_building() const {
    constexpr double kFixed = 200'000;
    constexpr double kPerString = 100;
    constexpr double kPerCodePoint = 20;
    const Strings& strings = comparison_.right().table().strings();
    return kFixed + kPerString * static_cast<double>(strings.size()) +
           kPerCodePoint * static_cast<double>(strings.code_points());
  }

  // Of a pass over all pairs before it compares any: it builds the right strings' masks.
  [[nodiscard]] double of_starting() const {
    constexpr double kPerCodePoint = 5;
    const auto code_points = static_cast<double>(comparison_.right().table().strings().code_points());
    return comparison_.metric().unit == Metric::kSymbols ? kPerCodePoint * code_points : 0;
  }

  // Of comparing a left string with all the right ones of its group.
  [[nodiscard]] double of_all_pairs(uint32_t left) const {
    const double share = comparison_.selection().mirror == kernels::Mirror::kLeftFirst ? 0.5 : 1;
    return share * comparison_.right().group_size(comparison_.left().table().group_of(left)) * of_pair(left);
  }

 private:
  [[nodiscard]] double of_pair(uint32_t left) const {
    const double rights = comparison_.right().size();
    if (comparison_.metric().unit == Metric::kSymbols) {
      // Only strings of like length are compared, in SIMD lanes of 32 symbols or more.
      const double mean = static_cast<double>(comparison_.right().table().strings().code_points()) / rights;
      const double length = std::min<double>(comparison_.left().table().profile(left).length, 2 * mean);
      if (comparison_.is_sieved()) {
        return 0.1 + 0.015 * length;
      }
      return 0.1 + 0.04 * length * std::ceil(length / 32) * comparison_.right().table().alphabet().digits;
    }
    const double own = comparison_.tokens().left().profiles()[left].length;
    const double mean = comparison_.tokens().right().occurrences() / rights;
    if (comparison_.metric().unit == Metric::kTokenSets) {
      // Signatures reject most pairs until they saturate, and then the lists are merged.
      constexpr double kFullSignature = 32;
      return 3 + (std::min(own, mean) > kFullSignature ? 2 * (own + mean) : 0);
    }
    return comparison_.metric().unit == Metric::kNgrams ? 20 + 4 * (own + mean) : 20 + 5 * own * mean;
  }

  const Comparison& comparison_;
};

// A stratified sample: one string from each of some equal ranges, at a hashed offset in case the data is periodic.
std::vector<uint32_t> sample_of(uint32_t strings) {
  const uint32_t count = std::min(std::clamp(strings / 64, 8U, 1024U), strings);
  std::vector<uint32_t> sample;
  for (uint32_t index = 0; index < count; ++index) {
    const uint32_t stretch = strings / count;
    sample.push_back(static_cast<uint32_t>(uint64_t{index} * strings / count + Key().with(index).hash % stretch));
  }
  return sample;
}

}  // namespace

std::unique_ptr<IndexedJoin> plan_index(Stream& stream, Comparison& comparison, float cutoff, uint64_t best) {
  Context& context = stream.context();
  const Metric metric = comparison.metric();
  if (comparison.right().size() == 0 || !RightIndex::is_possible(comparison, cutoff, best) ||
      (!context.is_host() && metric.unit == Metric::kSymbols)) {
    return nullptr;
  }
  comparison.prepare(stream);
  const Costs costs(comparison);
  const std::vector<uint32_t> sample = sample_of(comparison.left().size());
  double all_pairs = 0;  // for the sample
  for (const uint32_t left : sample) {
    all_pairs += costs.of_all_pairs(left);
  }
  const double lefts_per_sampled = comparison.left().size() / static_cast<double>(std::max<size_t>(sample.size(), 1));
  if (!context.is_host()) {
    const double on_gpu = all_pairs / threads_worth_a_gpu(metric);
    if (on_gpu * lefts_per_sampled < kLeastGpuNanoseconds) {
      return nullptr;
    }
    all_pairs = on_gpu * static_cast<double>(context.threads().threads()) / kLeastGainOverGpu;
  }
  const auto build = [&] { return std::make_shared<const RightIndex>(comparison, cutoff); };
  std::shared_ptr<const RightIndex> rights;
  if (context.is_host() && comparison.use() == Use::kSearch) {
    const double whole = costs.of_starting() + all_pairs * lefts_per_sampled;
    rights = comparison.right().indexes().get({metric, cutoff, comparison.selection().least.most_edits},
                                              whole / costs.of_building(), build);
    if (rights && comparison.left().size() < kLeastSampledSearch) {
      // All pairs would use every thread, and lookups use one for each string.
      const double threads_used = comparison.left().size() / static_cast<double>(context.threads().threads());
      return std::make_unique<IndexedJoin>(comparison, std::move(rights), whole * std::min(threads_used, 1.0));
    }
  } else if (costs.of_building() < kMostBuildShare * all_pairs * lefts_per_sampled) {
    rights = build();
  }
  if (!rights) {
    return nullptr;
  }
  auto join = std::make_unique<IndexedJoin>(comparison, std::move(rights));
  return join->costs_at_most(sample, best, all_pairs) ? std::move(join) : nullptr;
}

}  // namespace belay::similarity
