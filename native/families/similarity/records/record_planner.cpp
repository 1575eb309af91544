#include "families/similarity/records/record_planner.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "core/context.h"
#include "families/similarity/indexes/index.h"
#include "families/similarity/key.h"

namespace belay::similarity {
namespace {

using kernels::FieldMask;

constexpr uint32_t kSampledRecords = 128;  // of each side
constexpr uint32_t kRecordsPerSampled = 32;

FieldMask all_fields(const RecordPairs& records) { return ~FieldMask{0} >> (64 - records.fields().size()); }

// Each set of fields that some record has, with an upper bound on the fraction of pairs that include such a record. The
// rarest come first.
std::vector<std::pair<double, FieldMask>> field_sets(const RecordPairs& records) {
  std::unordered_map<FieldMask, double> shares;
  for (const std::span side : {records.left_fields(), records.right_fields()}) {
    for (const FieldMask fields : side) {
      shares[fields] += 1 / static_cast<double>(side.size());
    }
  }
  std::vector<std::pair<double, FieldMask>> sets;
  sets.reserve(shares.size());
  for (const auto& [fields, share] : shares) {
    sets.emplace_back(share, fields);
  }
  std::ranges::sort(sets);
  return sets;
}

std::unordered_set<FieldMask> common_fields(std::span<const std::pair<double, FieldMask>> sets) {
  std::unordered_set<FieldMask> common;
  for (const auto& left : sets) {
    for (const auto& right : sets) {
      common.insert(left.second & right.second);
    }
  }
  return common;
}

double cutoff_among(const std::unordered_set<FieldMask>& commons, std::span<const double> weights, FieldMask joined,
                    float cutoff) {
  const auto weight_of = [&](FieldMask fields) {
    double sum = 0;
    for (size_t field = 0; field < weights.size(); ++field) {
      sum += (fields >> field) % 2 == 1 ? weights[field] : 0;
    }
    return sum;
  };
  const double least = least_exact_score(cutoff);
  double lowest = least;
  for (const FieldMask common : commons) {
    if ((common & ~joined) != 0) {
      lowest = std::min(lowest, least - (1 - least) * weight_of(common & ~joined) / weight_of(common & joined));
    }
  }
  return lowest;
}

// One field's scores for the sampled pairs that have it.
class FieldSample {
 public:
  explicit FieldSample(const Comparison& field) {
    const auto sampled = [](const StringSet& set) {
      return std::min(set.size() / kRecordsPerSampled + 1, kSampledRecords);
    };
    const auto pick = [](const StringSet& set, uint64_t side, uint32_t turn) {
      return set.table().profile(static_cast<uint32_t>(Key().with(side).with(turn).with(0).hash % set.size()));
    };
    Effort::Budget budget = INT64_MAX;
    Effort effort(budget);
    PairScorer scorer(field, effort);
    for (uint32_t row = 0; row < sampled(field.left()); ++row) {
      for (uint32_t column = 0; column < sampled(field.right()); ++column, ++pairs_) {
        const kernels::Profile left = pick(field.left(), 1, row);
        const kernels::Profile right = pick(field.right(), 2, column);
        if (!left.is_blank() && !right.is_blank()) {
          scores_.push_back(scorer.similarity(left.index, right.index));
        }
      }
    }
  }

  [[nodiscard]] double share_reaching(double cutoff) const {
    return static_cast<double>(std::ranges::count_if(scores_, [&](float score) { return score >= cutoff; })) / pairs_;
  }

 private:
  std::vector<float> scores_;
  uint32_t pairs_ = 0;
};

// Estimates for each pair of records, where 1 is the cost of an edit distance among all pairs on the device.
class RecordCosts {
 public:
  explicit RecordCosts(const RecordPairs& records) : records_(records), samples_(records.fields().size()) {
    records.left().context().threads().for_each(samples_.size(), [&](size_t field) {
      samples_[field] = std::make_unique<FieldSample>(records.fields()[field]);
    });
  }

  [[nodiscard]] double share_reaching(size_t field, double cutoff) const {
    return samples_[field]->share_reaching(cutoff);
  }

  [[nodiscard]] double of_all_pairs() const {
    double cost = 1;
    for (size_t field = 0; field < samples_.size(); ++field) {
      cost += of_field(field);
    }
    return cost;
  }

  [[nodiscard]] double of_candidate() const { return records_.left().context().is_host() ? 100 : 3000; }

  // A join rules out nearly all pairs unseen at a cutoff of 0.9, and few at 0.5.
  [[nodiscard]] double of_joins(FieldMask joined, double cutoff) const {
    const double seen = std::clamp((0.95 - cutoff) / 0.5, 0.1, 1.0);
    double cost = 0;
    for (size_t field = 0; field < samples_.size(); ++field) {
      if ((joined >> field) % 2 == 1) {
        cost += of_field(field) * seen * seen + of_candidate() * share_reaching(field, cutoff);
      }
    }
    return cost;
  }

 private:
  [[nodiscard]] double of_field(size_t field) const {
    const Comparison& own = records_.fields()[field];
    const uint64_t weight = Comparison::weight_of(own.left()) * Comparison::weight_of(own.right());
    return static_cast<double>(weight) * (own.metric().unit == Metric::kSymbols ? 1 : 10);
  }

  const RecordPairs& records_;
  std::vector<std::unique_ptr<FieldSample>> samples_;
};

}  // namespace

std::optional<FieldJoins> plan_field_joins(const RecordPairs& records, float cutoff) {
  constexpr uint64_t kFewPairs = 1 << 16;
  constexpr size_t kMostFieldSets = 256;
  FieldJoins joins{all_fields(records), static_cast<float>(least_exact_score(cutoff))};
  if (records.left().is_grouped()) {
    return joins;  // matrices would have the pairs of different groups too
  }
  if (cutoff <= 0 || uint64_t{records.left().size()} * records.right().size() <= kFewPairs) {
    return std::nullopt;
  }

  const RecordCosts costs(records);
  std::vector<std::pair<double, size_t>> fields;  // by their share of candidates
  fields.reserve(records.fields().size());
  for (size_t field = 0; field < records.fields().size(); ++field) {
    fields.emplace_back(costs.share_reaching(field, cutoff), field);
  }
  std::ranges::sort(fields);

  double least_cost = costs.of_joins(joins.fields, joins.cutoff);
  const auto sets = field_sets(records);
  size_t rare = 0;
  double rare_share = 0;
  for (const double most_rare_share : {0.0, 1e-4, 1e-3, 1e-2, 5e-2}) {
    for (; rare < sets.size() && rare_share + sets[rare].first <= most_rare_share; ++rare) {
      rare_share += sets[rare].first;
    }
    if (sets.size() - rare > kMostFieldSets) {
      continue;
    }
    const auto commons = common_fields(std::span(sets).subspan(rare));
    FieldMask joined = all_fields(records);
    for (size_t last = fields.size() - 1; last > 0; --last) {
      joined &= ~(FieldMask{1} << fields[last].second);
      const double lowered = cutoff_among(commons, records.weights(), joined, cutoff);
      if (const double cost = costs.of_joins(joined, lowered) + costs.of_candidate() * rare_share;
          lowered > 0 && cost < least_cost) {
        least_cost = cost;
        joins = {joined, static_cast<float>(lowered), std::vector<FieldMask>(rare)};
        std::ranges::transform(std::span(sets).first(rare), joins.rare.begin(), [](auto set) { return set.second; });
      }
    }
  }
  std::ranges::sort(joins.rare);
  return least_cost < costs.of_all_pairs() ? std::optional(joins) : std::nullopt;
}

}  // namespace belay::similarity
