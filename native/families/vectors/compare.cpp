#include "families/vectors/compare.h"

#include <cmath>
#include <utility>

#include "base/error.h"
#include "families/expressions/reduce.h"
#include "families/matrices/copy.h"
#include "families/matrices/fill.h"
#include "families/matrices/matmul.h"

namespace belay::vectors {
namespace {

kernels::VectorMetric metric_of(belay_vector_metric metric) {
  switch (metric) {
    case BELAY_VECTOR_DOT:
      return kernels::VectorMetric::kDot;
    case BELAY_VECTOR_COSINE:
      return kernels::VectorMetric::kCosine;
    case BELAY_VECTOR_EUCLIDEAN:
      return kernels::VectorMetric::kDistance;
    default:
      fail(BELAY_ERROR_ARGUMENT, "{} is not a vector metric", metric);
  }
}

View row_norms(Work& work, const View& matrix) {
  expressions::Plan plan(matrix);
  plan.cast_to(matrix.type().compute_type());
  return expressions::reduce(work, std::move(plan), BELAY_REDUCE_NORM, BELAY_PER_ROW, purposes::kTemporary);
}

}  // namespace

Scorer::Scorer(Work& work, const View& left, const View& right, belay_vector_metric metric)
    : left_(left), right_(right), metric_(metric), is_direct_(engine_for<Engine>(work).scores_directly(left, right)) {
  matrices::require_floating_pair(left, right);
  if (left.columns() != right.columns()) {
    fail(BELAY_ERROR_SHAPE, "left is {} and right is {}; they must have the same number of columns", left.shape(),
         right.shape());
  }
  if (metric_of(metric) != kernels::VectorMetric::kDot) {
    left_norms_ = row_norms(work, left);
    right_norms_ = is_direct_ ? std::nullopt : std::optional(row_norms(work, right));
  }
}

void Scorer::score(Work& work, const View& target, uint64_t first_row, uint64_t first_column) const {
  if (const std::optional<Scoring> scoring = multiply(work, target, first_row, first_column)) {
    finish(work, target, *scoring);
  }
}

void Scorer::select(Work& work, const ordering::Selection& best, const View& room, Corner corner) const {
  if (const std::optional<Scoring> scoring = multiply(work, room, corner.row, corner.column)) {
    if (!is_direct_ && room.columns() == right_.rows() &&
        engine_for<Engine>(work).fuse_selection(work, *scoring, ordering::sorting_of(best, room, order()), {})) {
      return;
    }
    finish(work, room, *scoring);
  }
  matrices::fill(work, room.slice_columns(0, corner.skipped), NAN);
  ordering::select_first(work, best, room, order());
}

std::optional<Scoring> Scorer::multiply(Work& work, const View& target, uint64_t first_row,
                                        uint64_t first_column) const {
  const View left = left_.slice_rows(first_row, target.rows());
  const View right = right_.slice_rows(first_column, target.columns());
  if (!is_direct_) {
    matrices::matmul_into(work, target, left, right.transposed(), {});
  }
  if (target.empty() || (!is_direct_ && metric_ == BELAY_VECTOR_DOT)) {
    return std::nullopt;
  }
  return with_any_floating(left.type(), [&]<class T>(T) {
    using Score = kernels::Computed<T>;
    const auto norms_from = [](const std::optional<View>& norms, uint64_t first) {
      return norms ? norms->data<Score>() + first : nullptr;
    };
    return Scoring(kernels::Scoring<T>{target.strided<Score>(), target.rows(), target.columns(),
                                       left.strided<const T>(), right.strided<const T>(), left.columns(),
                                       norms_from(left_norms_, first_row), norms_from(right_norms_, first_column),
                                       metric_of(metric_)});
  });
}

// This work made the norms, and so holds them already.
void Scorer::finish(Work& work, const View& target, const Scoring& scoring) const {
  engine_for<Engine>(work).score(work, scoring, is_direct_,
                                 {left_.read(), right_.read(), is_direct_ ? target.overwrite() : target.update()});
}

View compare_rows(Work& work, const View& left, const View& right, belay_vector_metric metric) {
  const Scorer scorer(work, left, right, metric);
  View scores = View::allocate(work.stream(), scorer.score_type(), left.rows(), right.rows(), purposes::kMatrix);
  scorer.score(work, scores, 0, 0);
  return scores;
}

}  // namespace belay::vectors
