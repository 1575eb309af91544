#include "families/solvers/tall_qr.h"

#include <algorithm>

#include "families/matrices/copy.h"

namespace belay::solvers {
namespace {

constexpr uint64_t kMaxBlockRows = uint64_t{1} << 18;

// A stack of Rs then has at most half the rows of what they came from.
constexpr uint64_t kMinRowsPerColumn = 4;

View block_of(const View& matrix, uint64_t index, uint64_t count) {
  const uint64_t first = matrix.rows() * index / count;
  return matrix.slice_rows(first, matrix.rows() * (index + 1) / count - first);
}

}  // namespace

TallQr::TallQr(Work& work, const View& matrix) {
  const uint64_t order = matrix.columns();
  for (View rest = matrix;;) {
    const uint64_t count = divide_up(rest.rows(), std::max(kMaxBlockRows, kMinRowsPerColumn * order));
    std::vector<Qr>& blocks = levels_.emplace_back();
    for (uint64_t index = 0; index < count; ++index) {
      blocks.push_back(engine_for<Engine>(work).factor_qr(work, block_of(rest, index, count)));
    }
    if (count == 1) {
      return;
    }
    rest = column_major(work, count * order, order);
    for (uint64_t index = 0; index < count; ++index) {
      matrices::copy(work, block_of(rest, index, count), blocks[index].r);
    }
  }
}

// Q is the blocks' Qs side by side, times the next level's, which acts on the rows where the blocks have their Rs.
void TallQr::multiply_from(size_t level, Work& work, Transpose transpose, const View& target) const {
  const std::vector<Qr>& blocks = levels_[level];
  const uint64_t count = blocks.size();
  const auto multiply_blocks = [&] {
    for (uint64_t index = 0; index < count; ++index) {
      engine_for<Engine>(work).multiply_by_q(work, blocks[index], transpose, block_of(target, index, count));
    }
  };
  if (transpose == Transpose::kYes) {
    multiply_blocks();
  }
  if (count > 1) {
    const View stack = column_major(work, count * r().rows(), target.columns());
    const auto top_of = [&](uint64_t index) { return block_of(target, index, count).slice_rows(0, r().rows()); };
    for (uint64_t index = 0; index < count; ++index) {
      matrices::copy(work, block_of(stack, index, count), top_of(index));
    }
    multiply_from(level + 1, work, transpose, stack);
    for (uint64_t index = 0; index < count; ++index) {
      matrices::copy(work, top_of(index), block_of(stack, index, count));
    }
  }
  if (transpose == Transpose::kNo) {
    multiply_blocks();
  }
}

}  // namespace belay::solvers
