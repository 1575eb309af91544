#include "families/matrices/tiled_product.h"

#include <algorithm>

#include "families/expressions/evaluate.h"

namespace belay::matrices {
namespace {

constexpr uint64_t kMaxTileEdge = 2048;

// Cuts an extent into parts of at most `most`.
struct Cut {
  Cut(uint64_t extent, uint64_t most)
      : all(extent), size(std::min(extent, most)), parts(divide_up(std::max<uint64_t>(extent, 1), most)) {}

  [[nodiscard]] View rows_of(const View& view, uint64_t part) const {
    return view.slice_rows(part * size, std::min(size, all - part * size));
  }
  [[nodiscard]] View columns_of(const View& view, uint64_t part) const {
    return rows_of(view.transposed(), part).transposed();
  }

  uint64_t all;
  uint64_t size;
  uint64_t parts;
};

// The start of `room`, in the tile's shape and layout, so that a copy need not transpose.
View shaped_like(const View& room, const View& tile) {
  const View elements = room.slice_columns(0, tile.count());
  return tile.has_contiguous_rows() ? elements.reshaped(tile.rows(), tile.columns())
                                    : elements.reshaped(tile.columns(), tile.rows()).transposed();
}

View copied_to(Work& work, const View& room, const View& tile) {
  View copy = shaped_like(room, tile);
  expressions::convert_into(work, copy, tile);
  return copy;
}

}  // namespace

void multiply_in_tiles(Work& work, const Product& product) {
  // Each of the three tiles has at most this many elements. Where an extent is short, the others take up the room.
  constexpr uint64_t kElements = kMaxTileEdge * kMaxTileEdge;
  const uint64_t few_rows = std::min(product.target.rows(), kMaxTileEdge);
  const uint64_t few_columns = std::min(product.target.columns(), kMaxTileEdge);
  const Cut depth(product.depth, kElements / std::max(few_rows, few_columns));
  const Cut rows(product.target.rows(), kElements / std::max(depth.size, few_columns));
  const Cut columns(product.target.columns(), kElements / std::max(depth.size, rows.size));

  const ElementType type = product.left.stack().type().compute_type();
  const View left_room = View::temporary(work, type, 1, rows.size * depth.size);
  const View right_room = View::temporary(work, type, 1, depth.size * columns.size);
  const View sum_room = View::temporary(work, type, 1, rows.size * columns.size);

  const auto add_step = [=](Work& step, uint64_t index) {
    const uint64_t inner = index % depth.parts;
    const uint64_t column = index / depth.parts % columns.parts;
    const uint64_t row = index / depth.parts / columns.parts % rows.parts;
    const uint64_t item = index / depth.parts / columns.parts / rows.parts;
    const View target = columns.columns_of(rows.rows_of(product.target[item], row), column);
    const View sums =
        inner == 0 && product.beta != 0 ? copied_to(step, sum_room, target) : shaped_like(sum_room, target);
    const View left = copied_to(step, left_room, depth.columns_of(rows.rows_of(product.left[item], row), inner));
    const View right =
        copied_to(step, right_room, columns.columns_of(depth.rows_of(product.right[item], inner), column));
    engine_for<Engine>(step).multiply(step, {Batch(sums), Batch(left), Batch(right), left.columns(), product.alpha,
                                             inner == 0 ? product.beta : 1, false, product.may_use_tf32});
    if (inner + 1 == depth.parts) {
      expressions::convert_into(step, target, sums);
    }
  };
  work.add_steps(product.target.count() * rows.parts * columns.parts * depth.parts, product.accesses(), add_step);
}

}  // namespace belay::matrices
