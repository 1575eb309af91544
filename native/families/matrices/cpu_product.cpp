#include "families/matrices/cpu_product.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/interruption.h"
#include "families/matrices/gemm.h"

namespace belay::matrices {
namespace {

// Eigen's rounding depends on how a product is split, so the tiles depend on the shape alone, never on the threads.
// Each tile packs its own operands, so tiles are as large as they can be while leaving work for many threads.
struct Tiling {
  static constexpr uint64_t kWantedTiles = 16;
  static constexpr uint64_t kMinTileMultiplies = uint64_t{1} << 21;
  static constexpr uint64_t kMaxCallMultiplies = uint64_t{1} << 30;  // so that an interrupt is soon noticed
  static constexpr uint64_t kMaxTileElements = uint64_t{512} * 512;
  static constexpr uint64_t kEdgeStep = 16;

  Tiling(uint64_t all_rows, uint64_t all_columns, uint64_t all_depth) {
    const uint64_t elements = std::max(std::min(all_rows * all_columns / kWantedTiles, kMaxTileElements),
                                       divide_up(kMinTileMultiplies, all_depth + 1));
    const auto edge = static_cast<uint64_t>(std::ceil(std::sqrt(static_cast<double>(elements))));
    rows = split(all_rows, std::max(edge, elements / all_columns));
    columns = split(all_columns, std::max(edge, elements / all_rows));
    depth = divide_up(kMaxCallMultiplies, rows * columns);
  }

  // The size of even parts of at most about `most`.
  static uint64_t split(uint64_t extent, uint64_t most) {
    return round_up(divide_up(extent, divide_up(extent, most)), kEdgeStep);
  }

  uint64_t rows;
  uint64_t columns;
  uint64_t depth;
};

// One side of the product, which addresses any item's elements without touching a reference count.
template <class T>
struct Side {
  explicit Side(const Batch& batch)
      : stack(batch.strided<T>()), stride(leading_stride(batch[0])), has_contiguous_rows(batch.has_contiguous_rows()) {}

  [[nodiscard]] T* from(uint64_t item, uint64_t row, uint64_t column) const { return &stack[item](row, column); }

  kernels::Stack<T> stack;
  int64_t stride;
  bool has_contiguous_rows;
};

template <class T>
void multiply_tiles(ThreadPool& threads, const Product& product, void (*gemm)(const Gemm<T>&)) {
  const uint64_t rows = product.target.rows();
  const uint64_t columns = product.target.columns();
  const Side<T> target(product.target);
  const Side<const T> left(product.left);
  const Side<const T> right(product.right);
  const auto operand = [&](const Side<const T>& side, uint64_t item, uint64_t row, uint64_t column) {
    return GemmOperand<T>{product.depth == 0 ? nullptr : side.from(item, row, column), side.stride,
                          side.has_contiguous_rows};
  };

  const Tiling tile(rows, columns, product.depth);
  const uint64_t across = divide_up(columns, tile.columns);
  const uint64_t per_item = across * divide_up(rows, tile.rows);
  const uint64_t grain = divide_up(Tiling::kMinTileMultiplies / (product.depth + 1) + 1, tile.rows * tile.columns);
  threads.for_each_piece(product.target.count() * per_item, grain, [&](size_t first, size_t count) {
    for (size_t index = first; index < first + count; ++index) {
      const uint64_t item = index / per_item;
      const uint64_t row = index % per_item / across * tile.rows;
      const uint64_t column = index % across * tile.columns;
      for (uint64_t inner = 0; inner == 0 || inner < product.depth; inner += tile.depth) {
        if (inner > 0) {
          Interruption::check();
        }
        gemm({.rows = static_cast<int64_t>(std::min(tile.rows, rows - row)),
              .columns = static_cast<int64_t>(std::min(tile.columns, columns - column)),
              .depth = static_cast<int64_t>(std::min(tile.depth, product.depth - inner)),
              .alpha = static_cast<T>(product.alpha),
              .left = operand(left, item, row, inner),
              .right = operand(right, item, inner, column),
              .beta = inner == 0 ? static_cast<T>(product.beta) : 1,
              .target = target.from(item, row, column),
              .target_stride = target.stride});
      }
    }
  });
}

}  // namespace

void multiply_on_cpu(ThreadPool& threads, const Product& product) {
  const GemmFunctions& functions = gemm_functions();
  with_floating(product.target.stack().type(), [&]<class T>(T) {
    multiply_tiles(threads, product, std::get<void (*)(const Gemm<T>&)>(std::pair(functions.f32, functions.f64)));
  });
}

}  // namespace belay::matrices
