#include "families/similarity/matrices.h"

#include <bit>

#include "base/error.h"
#include "families/similarity/comparison.h"

namespace belay::similarity {
namespace {

using kernels::CellFormat;

CellFormat format_of(ElementType type) {
  return type.is_floating() ? CellFormat::kScore : static_cast<CellFormat>(std::countr_zero(type.bytes()));
}

void require_shape(const View& target, const StringSet& left, const StringSet& right) {
  if (target.rows() != left.size() || target.columns() != right.size()) {
    fail(BELAY_ERROR_SHAPE, "left has {0} strings and right has {1}, so the result is {0}x{1}, but the target is {2}",
         left.size(), right.size(), target.shape());
  }
}

void write_all(Work& work, const View& target, Comparison& comparison) {
  const size_t bytes = target.type().bytes();
  const kernels::MatrixSink sink{{target.data<uint8_t>(), target.row_stride() * bytes, target.column_stride() * bytes},
                                 format_of(target.type())};
  comparison.run(work, comparison.rows_of_launches(work.context()), {sink, {target.overwrite()}});
}

View all_pairs(Work& work, belay_type type, const StringSet& left, const StringSet& right, Metric metric) {
  Comparison comparison(left, right, metric, {});
  View result = View::allocate(work.stream(), ElementType(type), left.size(), right.size(), purposes::kMatrix);
  write_all(work, result, comparison);
  return result;
}

View paired(Work& work, belay_type type, const StringSet& left, const StringSet& right, Metric metric) {
  Comparison comparison(left, right, metric, {.pairing = kernels::Pairing::kByIndex});
  if (left.size() != right.size()) {
    fail(BELAY_ERROR_SHAPE,
         "left has {} strings and right has {}; a paired comparison needs the same number on each side", left.size(),
         right.size());
  }
  View result = View::allocate(work.stream(), ElementType(type), left.size(), 1, purposes::kMatrix);
  const kernels::SparseSink sink{result.data<uint32_t>(), nullptr, format_of(result.type())};
  comparison.run(work, {0, left.size()}, {sink, {result.overwrite()}});
  return result;
}

}  // namespace

View distances(Work& work, const StringSet& left, const StringSet& right, belay_distance metric) {
  return all_pairs(work, BELAY_I32, left, right, distance_metric(metric));
}

void distances_into(Work& work, const View& target, const StringSet& left, const StringSet& right,
                    belay_distance metric) {
  const Metric own = distance_metric(metric);
  Comparison comparison(left, right, own, {});
  require_shape(target, left, right);
  const ElementType type = target.type();
  if (type.is_floating()) {
    fail(BELAY_ERROR_TYPE, "the target holds {}, but distances need an integer type", type.name());
  }
  const uint32_t greatest =
      kernels::greatest_distance(own.symbols.edits, left.table().longest(), right.table().longest());
  if (greatest > type.greatest_integer()) {
    fail(BELAY_ERROR_TYPE, "the target holds {}, whose maximum is {}, but the strings' lengths allow a distance of {}",
         type.name(), type.greatest_integer(), greatest);
  }
  write_all(work, target, comparison);
}

View paired_distances(Work& work, const StringSet& left, const StringSet& right, belay_distance metric) {
  return paired(work, BELAY_I32, left, right, distance_metric(metric));
}

View similarities(Work& work, const StringSet& left, const StringSet& right, belay_similarity metric) {
  return all_pairs(work, BELAY_F32, left, right, similarity_metric(metric));
}

void similarities_into(Work& work, const View& target, const StringSet& left, const StringSet& right,
                       belay_similarity metric) {
  Comparison comparison(left, right, similarity_metric(metric), {});
  require_shape(target, left, right);
  if (target.type().code() != BELAY_F32) {
    fail(BELAY_ERROR_TYPE, "the target holds {}, but similarities need f32", target.type().name());
  }
  write_all(work, target, comparison);
}

View paired_similarities(Work& work, const StringSet& left, const StringSet& right, belay_similarity metric) {
  return paired(work, BELAY_F32, left, right, similarity_metric(metric));
}

}  // namespace belay::similarity
