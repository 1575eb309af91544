#include "similarity/all_pairs.h"

#include <algorithm>

#include "core/error.h"
#include "similarity/comparison.h"
#include "similarity/engine.h"

namespace belay::similarity {
namespace {

void require_shape(const View& target, const StringSet& left, const StringSet& right) {
  if (target.rows() != left.size() || target.columns() != right.size()) {
    fail(BELAY_ERROR_SHAPE, "left has {0} strings and right has {1}, so the result is {0}x{1}, but the target is {2}",
         left.size(), right.size(), target.shape());
  }
}

void require_distance(const StringSet& left, const StringSet& right, belay_distance metric) {
  require_comparable(left, right);
  if (metric != BELAY_DISTANCE_LEVENSHTEIN) {
    fail(BELAY_ERROR_ARGUMENT, "{} is not a distance", metric);
  }
}

void write_distances(Stream& stream, const View& target, const StringSet& left, const StringSet& right) {
  if (target.empty()) {
    return;
  }
  const EditSinks sink = with_unsigned_of_width(
      target.type().bytes(), [&]<class T>(T) { return EditSinks(kernels::DistanceSink<T>{target.strided<T>()}); });
  engine_for(stream).run(stream,
                         LevenshteinJob{left.table(), {0, left.size()}, right.table(), sink, target.overwrite()});
}

void write_scores(const View& target, const Comparison& comparison) {
  for (const Comparison::Tile& tile : comparison.tiles()) {
    const View rows = target.slice_rows(tile.rows.first, tile.rows.count);
    comparison.run(tile, kernels::ScoreSink{rows.strided<float>()}, rows.overwrite());
  }
}

}  // namespace

View distances(Stream& stream, const StringSet& left, const StringSet& right, belay_distance metric) {
  require_distance(left, right, metric);
  View result = View::allocate(stream, ElementType(BELAY_I32), left.size(), right.size(), Purpose::kMatrix);
  write_distances(stream, result, left, right);
  return result;
}

void distances_into(Stream& stream, const View& target, const StringSet& left, const StringSet& right,
                    belay_distance metric) {
  require_distance(left, right, metric);
  require_shape(target, left, right);
  const ElementType type = target.type();
  if (type.is_floating()) {
    fail(BELAY_ERROR_TYPE, "the target holds {}, but distances need an integer type", type.name());
  }
  const uint32_t longest = std::max(left.table().longest(), right.table().longest());
  if (longest > type.greatest_integer()) {
    fail(BELAY_ERROR_TYPE,
         "the target holds {}, which ends at {}, but a distance may reach {}, the longest string's length", type.name(),
         type.greatest_integer(), longest);
  }
  write_distances(stream, target, left, right);
}

View similarities(Stream& stream, const StringSet& left, const StringSet& right, belay_similarity metric) {
  const Comparison comparison(stream, left, right, metric);
  View result = View::allocate(stream, ElementType(BELAY_F32), left.size(), right.size(), Purpose::kMatrix);
  write_scores(result, comparison);
  return result;
}

void similarities_into(Stream& stream, const View& target, const StringSet& left, const StringSet& right,
                       belay_similarity metric) {
  require_shape(target, left, right);
  if (target.type().code() != BELAY_F32) {
    fail(BELAY_ERROR_TYPE, "the target holds {}, but similarities need f32", target.type().name());
  }
  write_scores(target, Comparison(stream, left, right, metric));
}

}  // namespace belay::similarity
