#include "families/vectors/nearest.h"

#include <algorithm>
#include <utility>

#include "backends/tasks.h"
#include "base/error.h"
#include "base/limits.h"
#include "families/ordering/select.h"
#include "families/vectors/compare.h"
#include "kernels/vectors/vectors.h"

namespace belay::vectors {
namespace {

constexpr uint64_t kMaxTileBytes = 128 * kMiB;

// Enough left rows for a product to reach its speed. More join a tile only if it already has all right rows.
constexpr uint64_t kEnoughTileRows = 1024;

// In elements. Tensor cores want the rows of a product aligned.
constexpr uint64_t kTileAlignment = 8;

// A tile is at least so many times as wide as what is kept of it.
constexpr uint64_t kMinColumnsPerNeighbor = 4;

// Scores one tile of the pairs at a time, and selects each row's best from it. All tiles have one shape, so that all
// steps need the same temporaries: the last in each direction overlaps the one before.
class Search {
 public:
  Search(Work& work, Scorer scorer, Neighbors best, uint64_t right_rows)
      : scorer_(std::move(scorer)), best_(std::move(best)), right_rows_(right_rows), tile_(make_tile(work)) {}

  [[nodiscard]] uint64_t steps() const { return divide_up(best_.scores.rows(), tile_.rows()) * across(); }

  // A band's tiles go from right to left, and each wins ties against those before it, so the lower index wins. That
  // also displaces the overlapping columns, which the first tile skips by scoring them NaN.
  void operator()(Work& work, uint64_t step) const {
    const uint64_t rows = tile_.rows();
    const uint64_t row = std::min(step / across() * rows, best_.scores.rows() - rows);
    const uint64_t first_new = (across() - 1 - step % across()) * tile_.columns();
    const uint64_t column = std::min(first_new, right_rows_ - tile_.columns());
    const Neighbors band{best_.indices.slice_rows(row, rows), best_.scores.slice_rows(row, rows)};
    if (across() == 1) {
      scorer_.select(work, {band.scores, band.indices}, tile_, {row, column, 0});
    } else {
      with_floating(tile_.type(),
                    [&]<class T>(T) { merge<T>(work, band, {row, column, first_new - column}, step % across() > 0); });
    }
  }

 private:
  [[nodiscard]] uint64_t across() const { return divide_up(right_rows_, tile_.columns()); }

  [[nodiscard]] View make_tile(Work& work) const {
    const auto even_part = [](uint64_t all, uint64_t most) { return divide_up(all, divide_up(all, most)); };
    const ElementType type = scorer_.score_type();
    const uint64_t left_rows = best_.scores.rows();
    const uint64_t elements = std::min(kMaxTileBytes, work.context().device_pool().limit_bytes() / 16) / type.bytes();
    const uint64_t widest =
        std::max(elements / std::min(left_rows, kEnoughTileRows), kMinColumnsPerNeighbor * best_.scores.columns());
    const uint64_t stride = round_up(even_part(right_rows_, widest), kTileAlignment);
    const uint64_t rows = even_part(left_rows, std::max<uint64_t>(round_up(elements, stride) / stride, 1));
    return View::temporary(work, type, rows, stride).slice_columns(0, std::min(stride, right_rows_));
  }

  template <class T>
  void merge(Work& work, const Neighbors& band, Scorer::Corner corner, bool has_best) const {
    const uint64_t k = band.scores.columns();
    const View scores = View::temporary(work, band.scores.type(), tile_.rows(), 2 * k);
    const View indices = View::temporary(work, band.indices.type(), tile_.rows(), 2 * k);
    const kernels::Candidates<T> candidates{tile_.rows(),          k,
                                            scores.data<T>(),      indices.data<int64_t>(),
                                            band.scores.data<T>(), band.indices.data<int64_t>()};
    const tasks::Extent extent{1, band.scores.count()};
    scorer_.select(work, {scores.slice_columns(0, k), indices.slice_columns(0, k)}, tile_, corner);
    tasks::run(work, kernels::ListBest<T>{candidates, has_best}, extent, {});
    ordering::select_first(work, {band.scores, band.indices}, scores, scorer_.order());
    tasks::run(work, kernels::NameBest<T>{candidates, static_cast<int64_t>(corner.column)}, extent, {});
  }

  Scorer scorer_;
  Neighbors best_;
  uint64_t right_rows_;
  View tile_;
};

}  // namespace

Neighbors nearest_rows(Work& work, const View& left, const View& right, belay_vector_metric metric, uint64_t k) {
  const Scorer scorer(work, left, right, metric);
  if (k > right.rows()) {
    fail(BELAY_ERROR_SHAPE, "k is {}, but right is {} and so has only {} rows", k, right.shape(), right.rows());
  }
  if (constexpr uint64_t kMost = limits::kSortedValues / kMinColumnsPerNeighbor; k > kMost) {
    fail(BELAY_ERROR_LIMIT, "k is {}, which is more than the limit of {}", k, kMost);
  }
  Neighbors best{View::allocate(work.stream(), ElementType(BELAY_I64), left.rows(), k, purposes::kMatrix),
                 View::allocate(work.stream(), scorer.score_type(), left.rows(), k, purposes::kMatrix)};
  if (!best.scores.empty()) {
    const Search search(work, scorer, best, right.rows());
    work.add_steps(search.steps(), {left.read(), right.read(), best.indices.overwrite(), best.scores.overwrite()},
                   search);
  }
  return best;
}

}  // namespace belay::vectors
