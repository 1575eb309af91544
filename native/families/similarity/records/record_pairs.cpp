#include "families/similarity/records/record_pairs.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/error.h"
#include "core/context.h"
#include "families/similarity/engine.h"
#include "families/similarity/indexes/indexed_join.h"

namespace belay::similarity {
namespace {

// The range keeps every sum of weights, and their ratios, far from a double's limits.
constexpr double kLeastWeight = 1e-9;
constexpr double kGreatestWeight = 1e9;

constexpr uint64_t kMaxScoreBytes = 256 * kMiB;

void require_parallel(const StringSet& set, const StringSet& first, size_t field, std::string_view side) {
  if (set.size() != first.size()) {
    fail(BELAY_ERROR_SHAPE, "on the {}, field {} has {} strings and field 0 has {}; each needs one for each record",
         side, field, set.size(), first.size());
  }
  const Rows all{0, set.size()};
  if (set.is_grouped() != first.is_grouped() ||
      (set.is_grouped() && !std::ranges::equal(set.table().profiles(all), first.table().profiles(all), {},
                                               &kernels::Profile::group, &kernels::Profile::group))) {
    fail(BELAY_ERROR_ARGUMENT,
         "on the {}, field {} has different group keys from field 0; all fields need the same keys", side, field);
  }
}

void add_field(std::span<kernels::FieldMask> records, const StringSet& set, size_t field) {
  for (const kernels::Profile& string : set.table().profiles({0, set.size()})) {
    records[string.index] |= kernels::FieldMask{string.is_blank() ? 0U : 1U} << field;
  }
}

}  // namespace

RecordPairs::RecordPairs(std::span<const Field> fields, kernels::Mirror mirror) : mirror_(mirror) {
  for (const Field& field : fields) {
    const size_t index = fields_.size();
    require_parallel(*field.left, *fields.front().left, index, "left");
    require_parallel(*field.right, *fields.front().right, index, "right");
    if (std::isnan(field.weight) || field.weight < kLeastWeight || field.weight > kGreatestWeight) {
      fail(BELAY_ERROR_ARGUMENT, "the weight of field {} is {}, but must be from {:g} to {:g}", index, field.weight,
           kLeastWeight, kGreatestWeight);
    }
    fields_.emplace_back(*field.left, *field.right, field.metric,
                         kernels::Selection{.pairing = Comparison::pairing_of(*field.left, *field.right)});
    weights_.on_host.push_back(field.weight);
  }
}

void RecordPairs::prepare(Stream& stream) {
  left_fields_.on_host.assign(left().size(), 0);
  right_fields_.on_host.assign(right().size(), 0);
  for (size_t field = 0; field < fields_.size(); ++field) {
    fields_[field].prepare(stream);
    add_field(left_fields_.on_host, fields_[field].left(), field);
    add_field(right_fields_.on_host, fields_[field].right(), field);
  }
}

uint64_t RecordPairs::work_of(uint32_t left, uint64_t pairs) const {
  uint64_t work = 0;
  for (const Comparison& field : fields_) {
    work += field.work_of(left, pairs);
  }
  return work;
}

void RecordPairs::run(Work& work, Rows rows, const Output& output) {
  const uint64_t rights = right().size();
  if (rights == 0) {
    return;
  }
  const uint64_t row_bytes = rights * sizeof(float);
  const uint64_t budget = std::min(kMaxScoreBytes, work.context().device_pool().limit_bytes() / 8);
  const auto each = static_cast<uint32_t>(std::clamp<uint64_t>(budget / fields_.size() / row_bytes, 1, rows.count));
  auto* const scores = work.temporary(fields_.size() * each * row_bytes).as<float>();

  for (uint32_t first = rows.first; first < rows.end(); first += each) {
    const Rows part{first, std::min(each, rows.end() - first)};
    for (size_t field = 0; field < fields_.size(); ++field) {
      const Work::Frame frame(work);
      auto* const cells = reinterpret_cast<uint8_t*>(scores + field * each * rights);
      const kernels::MatrixSink sink{{cells, row_bytes, sizeof(float)}, kernels::CellFormat::kScore, first};
      fields_[field].run(work, part, {sink, {}});
    }
    PairJob job({.mirror = mirror_}, output);
    job.lefts = left().table().side(part).strings;
    job.rights = right().table().side({0, right().size()}).strings;
    job.accesses.insert(job.accesses.end(), {left().table().read(), right().table().read()});
    job.scorer = kernels::RecordMean{left_fields_.on_device(work.stream(), job.accesses),
                                     right_fields_.on_device(work.stream(), job.accesses),
                                     weights_.on_device(work.stream(), job.accesses),
                                     scores,
                                     first,
                                     each,
                                     rights};
    engine_for<Engine>(work).run(work, job);
  }
}

std::unique_ptr<IndexedJoin> RecordPairs::choose_index(Stream& /*stream*/, float /*cutoff*/, uint64_t /*best*/) {
  return nullptr;
}

RecordScorer::RecordScorer(const RecordPairs& records, Effort& effort)
    : records_(records), scores_(records.fields().size()) {
  for (const Comparison& field : records.fields()) {
    fields_.emplace_back(field, effort);
  }
}

float RecordScorer::score(uint32_t left, uint32_t right, float cutoff) {
  const kernels::FieldMask common = records_.left_fields()[left] & records_.right_fields()[right];
  const std::span weights = records_.weights();
  double spare = 0;  // the weighted score that the pair may yet lose
  for (kernels::FieldMask rest = common; rest != 0; rest &= rest - 1) {
    spare += weights[static_cast<size_t>(std::countr_zero(rest))] * (1 - least_exact_score(cutoff));
  }
  for (kernels::FieldMask rest = common; rest != 0; rest &= rest - 1) {
    const auto field = static_cast<size_t>(std::countr_zero(rest));
    scores_[field] = fields_[field].similarity(left, right);
    spare -= weights[field] * (1 - double{scores_[field]});
    if (spare < 0) {
      return kernels::kNoScore;
    }
  }
  return kernels::weighted_mean(common, weights.data(), [&](uint32_t field) { return scores_[field]; });
}

}  // namespace belay::similarity
