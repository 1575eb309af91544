#include <algorithm>
#include <cmath>

#include "cpu/strided_copy.h"
#include "matrix/engine.h"
#include "matrix/gemm.h"

namespace belay::matrix {
namespace {

constexpr uint64_t kCopyPieceBytes = 512 * kKiB;

// Eigen's rounding depends on how a product is split, so the tiles depend on the shape alone, never on the threads.
// They are as large as leaves work for a good many threads, because each tile packs its own operands.
struct Tiling {
  static constexpr uint64_t kWantedTiles = 16;
  static constexpr uint64_t kMinTileMultiplies = uint64_t{1} << 21;
  static constexpr uint64_t kMaxTileElements = uint64_t{512} * 512;
  static constexpr uint64_t kEdgeStep = 16;

  Tiling(uint64_t all_rows, uint64_t all_columns, uint64_t depth) {
    const uint64_t elements = std::max(std::min(all_rows * all_columns / kWantedTiles, kMaxTileElements),
                                       divide_up(kMinTileMultiplies, depth + 1));
    const auto edge = static_cast<uint64_t>(std::ceil(std::sqrt(static_cast<double>(elements))));
    rows = split(all_rows, std::max(edge, elements / all_columns));
    columns = split(all_columns, std::max(edge, elements / all_rows));
  }

  // The size of even parts of at most about `most`.
  static uint64_t split(uint64_t extent, uint64_t most) {
    return round_up(divide_up(extent, divide_up(extent, most)), kEdgeStep);
  }

  uint64_t rows;
  uint64_t columns;
};

template <class T>
GemmOperand<T> operand(const View& view, uint64_t row, uint64_t column) {
  return {view.empty() ? nullptr : &view.strided<const T>()(row, column), leading_stride(view),
          view.has_contiguous_rows()};
}

template <class T>
void multiply_tiles(ThreadPool& threads, const Product& product, void (*gemm)(const Gemm<T>&)) {
  const View& target = product.target;
  const Tiling tile(target.rows(), target.columns(), product.left.columns());
  const uint64_t across = divide_up(target.columns(), tile.columns);
  threads.for_each(across * divide_up(target.rows(), tile.rows), [&](size_t index) {
    const uint64_t row = index / across * tile.rows;
    const uint64_t column = index % across * tile.columns;
    gemm({.rows = static_cast<int64_t>(std::min(tile.rows, target.rows() - row)),
          .columns = static_cast<int64_t>(std::min(tile.columns, target.columns() - column)),
          .depth = static_cast<int64_t>(product.left.columns()),
          .alpha = static_cast<T>(product.alpha),
          .left = operand<T>(product.left, row, 0),
          .right = operand<T>(product.right, 0, column),
          .beta = static_cast<T>(product.beta),
          .target = &target.strided<T>()(row, column),
          .target_stride = leading_stride(target)});
  });
}

template <class T>
void copy_in_pieces(ThreadPool& threads, const View& target, const View& source) {
  constexpr uint64_t kMinRows = 64 / sizeof(T);  // a cache line of a transposed source
  const uint64_t grain = std::max(kMinRows, kCopyPieceBytes / sizeof(T) / target.columns());
  threads.for_each_piece(target.rows(), grain, [&](size_t first, size_t rows) {
    cpu::copy_strided(target.slice_rows(first, rows).strided<T>(), source.slice_rows(first, rows).strided<const T>(),
                      rows, target.columns());
  });
}

class CpuEngine final : public Engine {
 public:
  void copy(Stream& stream, const View& target, const View& source) const override {
    stream.submit({source.read(), target.overwrite()}, [&](Queue&) {
      with_unsigned_of_width(target.type().bytes(),
                             [&]<class T>(T) { copy_in_pieces<T>(stream.context().threads(), target, source); });
    });
  }

  void multiply(Stream& stream, const Product& product) const override {
    stream.submit(product.accesses(), [&](Queue&) {
      if (product.target.type().code() == BELAY_F32) {
        multiply_tiles(stream.context().threads(), product, gemm_functions().f32);
      } else {
        multiply_tiles(stream.context().threads(), product, gemm_functions().f64);
      }
    });
  }
};

}  // namespace

const Engine& cpu_engine() { return immortal<CpuEngine>(); }

}  // namespace belay::matrix
