#include "families/vectors/compare.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/error.h"
#include "base/limits.h"
#include "families/expressions/evaluate.h"
#include "families/matrices/copy.h"
#include "families/matrices/matmul.h"
#include "families/vectors/engine.h"

namespace belay::vectors {
namespace {

constexpr uint64_t kMaxTileBytes = 128 * kMiB;

// Enough rows to occupy a GPU at a warp each. The rest of a tile goes to columns.
constexpr uint64_t kMaxTileRows = 4096;

// Scores any rectangle of the pairs: a matrix product, and then a pass that turns it into the metric.
class Scorer {
 public:
  Scorer(Work& work, const View& left, const View& right, belay_vector_metric metric)
      : left_(left), right_(right), metric_(metric) {
    matrices::require_floating_pair(left, right);
    if (left.columns() != right.columns()) {
      fail(BELAY_ERROR_SHAPE, "left is {} and right is {}; they must have equally many columns", left.shape(),
           right.shape());
    }
    if (metric == BELAY_VECTOR_COSINE || metric == BELAY_VECTOR_EUCLIDEAN) {
      norms_ = {row_norms(work, left), row_norms(work, right)};
    } else if (metric != BELAY_VECTOR_DOT) {
      fail(BELAY_ERROR_ARGUMENT, "{} is not a vector metric", metric);
    }
  }

  void score(Work& work, const View& target, uint64_t first_row, uint64_t first_column) const {
    const View left = left_.slice_rows(first_row, target.rows());
    const View right = right_.slice_rows(first_column, target.columns());
    matrices::matmul_into(work, target, left, right.transposed(), {});
    if (norms_.empty() || target.empty()) {
      return;
    }
    const View& left_norms = norms_.front();
    const View& right_norms = norms_.back();
    const Rescoring rescoring = with_floating(target.type(), [&]<class T>(T) {
      return Rescoring(kernels::Rescoring<T>{target.strided<T>(), target.rows(), target.columns(),
                                             left.strided<const T>(), right.strided<const T>(), left.columns(),
                                             left_norms.data<T>() + first_row, right_norms.data<T>() + first_column,
                                             metric_ == BELAY_VECTOR_COSINE});
    });
    engine_for<Engine>(work).rescore(
        work, rescoring, std::array{left.read(), right.read(), left_norms.read(), right_norms.read(), target.update()});
  }

 private:
  static View row_norms(Work& work, const View& matrix) {
    return expressions::reduce(work, expressions::Plan(matrix), BELAY_REDUCE_NORM, BELAY_PER_ROW, purposes::kTemporary);
  }

  View left_;
  View right_;
  belay_vector_metric metric_;
  std::vector<View> norms_;  // the left's and the right's, if the metric needs them
};

void rank(Work& work, const View& tile, uint64_t first_column, const Neighbors& best, bool least_is_best) {
  const Ranking ranking = with_floating(tile.type(), [&]<class T>(T) {
    return Ranking(kernels::Ranking<T>{tile.strided<const T>(), tile.rows(), tile.columns(), first_column,
                                       best.scores.data<T>(), best.indices.data<int64_t>(),
                                       static_cast<uint32_t>(best.scores.columns()), least_is_best});
  });
  engine_for<Engine>(work).rank(work, ranking, std::array{tile.read(), best.scores.update(), best.indices.update()});
}

}  // namespace

View compare_rows(Work& work, const View& left, const View& right, belay_vector_metric metric) {
  const Scorer scorer(work, left, right, metric);
  View scores = View::allocate(work.stream(), left.type(), left.rows(), right.rows(), purposes::kMatrix);
  scorer.score(work, scores, 0, 0);
  return scores;
}

Neighbors nearest_rows(Work& work, const View& left, const View& right, belay_vector_metric metric, uint64_t k) {
  const Scorer scorer(work, left, right, metric);
  if (k > right.rows()) {
    fail(BELAY_ERROR_SHAPE, "k is {}, but right is {} and so has only {} rows", k, right.shape(), right.rows());
  }
  if (k > limits::kNeighbors) {
    fail(BELAY_ERROR_LIMIT, "k is {}, which is more than the limit of {}", k, limits::kNeighbors);
  }
  Neighbors best{View::allocate(work.stream(), ElementType(BELAY_I64), left.rows(), k, purposes::kMatrix),
                 View::allocate(work.stream(), left.type(), left.rows(), k, purposes::kMatrix)};
  if (best.scores.empty()) {
    return best;
  }

  work.zero(best.indices.allocation(), best.indices.byte_range());
  work.zero(best.scores.allocation(), best.scores.byte_range());
  const uint64_t elements =
      std::min(kMaxTileBytes, work.context().device_pool().limit_bytes() / 8) / left.type().bytes() + 1;
  const uint64_t tile_rows = std::min({left.rows(), kMaxTileRows, divide_up(elements, kernels::kVectorThreads)});
  const uint64_t tile_columns = std::min(right.rows(), elements / tile_rows);
  const View room = View::temporary(work, left.type(), tile_rows, tile_columns);
  const uint64_t across = divide_up(right.rows(), tile_columns);
  const auto add_step = [=, columns = right.rows()](Work& step, uint64_t index) {
    const uint64_t row = index / across * tile_rows;
    const uint64_t column = index % across * tile_columns;
    const uint64_t rows = std::min(tile_rows, best.scores.rows() - row);
    const View tile = room.slice_rows(0, rows).slice_columns(0, std::min(tile_columns, columns - column));
    scorer.score(step, tile, row, column);
    rank(step, tile, column, {best.indices.slice_rows(row, rows), best.scores.slice_rows(row, rows)},
         metric == BELAY_VECTOR_EUCLIDEAN);
  };
  work.add_steps(divide_up(left.rows(), tile_rows) * across, {left.read(), right.read()}, add_step);
  return best;
}

}  // namespace belay::vectors
