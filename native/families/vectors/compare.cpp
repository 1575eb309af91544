#include "families/vectors/compare.h"

#include <algorithm>
#include <array>
#include <optional>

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
      : work_(work), left_(left), right_(right), metric_(metric) {
    matrices::require_floating_pair(left, right);
    if (left.columns() != right.columns()) {
      fail(BELAY_ERROR_SHAPE, "left is {} and right is {}; they must have equally many columns", left.shape(),
           right.shape());
    }
    if (metric == BELAY_VECTOR_COSINE || metric == BELAY_VECTOR_EUCLIDEAN) {
      norms_ = {row_norms(left), row_norms(right)};
    } else if (metric != BELAY_VECTOR_DOT) {
      fail(BELAY_ERROR_ARGUMENT, "{} is not a vector metric", metric);
    }
  }

  void score(const View& target, uint64_t first_row, uint64_t first_column) const {
    const View left = left_.slice_rows(first_row, target.rows());
    const View right = right_.slice_rows(first_column, target.columns());
    matrices::matmul_into(work_, target, left, right.transposed(), {});
    if (!norms_ || target.empty()) {
      return;
    }
    const auto& [left_norms, right_norms] = *norms_;
    const Rescoring rescoring = with_floating(target.type(), [&]<class T>(T) {
      return Rescoring(kernels::Rescoring<T>{target.strided<T>(), target.rows(), target.columns(),
                                             left.strided<const T>(), right.strided<const T>(), left.columns(),
                                             left_norms.data<T>() + first_row, right_norms.data<T>() + first_column,
                                             metric_ == BELAY_VECTOR_COSINE});
    });
    engine_for<Engine>(work_).rescore(
        work_, rescoring,
        std::array{left.read(), right.read(), left_norms.read(), right_norms.read(), target.update()});
  }

 private:
  [[nodiscard]] View row_norms(const View& matrix) const {
    return expressions::reduce(work_, expressions::Plan(matrix), BELAY_REDUCE_NORM, BELAY_PER_ROW,
                               purposes::kTemporary);
  }

  Work& work_;
  const View& left_;
  const View& right_;
  belay_vector_metric metric_;
  std::optional<std::pair<View, View>> norms_;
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
  scorer.score(scores, 0, 0);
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
  for (uint64_t row = 0; row < left.rows(); row += tile_rows) {
    const uint64_t rows = std::min(tile_rows, left.rows() - row);
    const Neighbors own{best.indices.slice_rows(row, rows), best.scores.slice_rows(row, rows)};
    for (uint64_t column = 0; column < right.rows(); column += tile_columns) {
      const View tile = room.slice_rows(0, rows).slice_columns(0, std::min(tile_columns, right.rows() - column));
      scorer.score(tile, row, column);
      rank(work, tile, column, own, metric == BELAY_VECTOR_EUCLIDEAN);
    }
  }
  return best;
}

}  // namespace belay::vectors
