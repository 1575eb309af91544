// After Toledo, "Locality of reference in LU decomposition with partial pivoting" (1997).
#include "families/solvers/host/elimination.h"

#include <span>
#include <utility>

#include "core/interruption.h"
#include "kernels/solvers/conditioning.h"

namespace belay::solvers::host {
namespace {

constexpr uint64_t kStepsPerTask = uint64_t{1} << 16;

enum class Diagonal : uint8_t { kStored, kOnes };
enum class Direction : uint8_t { kForward, kBackward };

void for_each_column(ThreadPool& threads, Dense matrix, uint64_t steps, FunctionRef<void(Dense)> visit) {
  threads.for_each_piece(matrix.columns, divide_up(kStepsPerTask, steps), [&](size_t first, size_t count) {
    for (size_t column = first; column < first + count; ++column) {
      visit(matrix.column(column));
    }
  });
}

// Forward with a lower triangle, and backward with an upper one.
void substitute(ThreadPool& threads, Dense triangle, Diagonal diagonal, Direction direction, Dense sides) {
  constexpr uint64_t kMaxPlainOrder = 16;
  const uint64_t order = triangle.rows;
  const bool is_forward = direction == Direction::kForward;
  if (order <= kMaxPlainOrder) {
    const auto place = [&](uint64_t turn) { return is_forward ? turn : order - 1 - turn; };
    for_each_column(threads, sides, order * order, [&](Dense side) {
      for (uint64_t turn = 0; turn < order; ++turn) {
        const uint64_t row = place(turn);
        double rest = side(row, 0);
        for (uint64_t earlier = 0; earlier < turn; ++earlier) {
          rest -= triangle(row, place(earlier)) * side(place(earlier), 0);
        }
        side(row, 0) = diagonal == Diagonal::kOnes ? rest : rest / triangle(row, row);
      }
    });
    return;
  }
  const Quarters parts(triangle, order / 2);
  const Dense early = is_forward ? sides.top(order / 2) : sides.below(order / 2);
  const Dense late = is_forward ? sides.below(order / 2) : sides.top(order / 2);
  substitute(threads, is_forward ? parts.first : parts.last, diagonal, direction, early);
  subtract_product(threads, late, is_forward ? parts.below : parts.above, early);
  substitute(threads, is_forward ? parts.last : parts.first, diagonal, direction, late);
}

void exchange_rows(ThreadPool& threads, Dense matrix, std::span<const int32_t> pivots, Direction direction) {
  for_each_column(threads, matrix, pivots.size(), [&](Dense column) {
    for (uint64_t turn = 0; turn < pivots.size(); ++turn) {
      const uint64_t row = direction == Direction::kForward ? turn : pivots.size() - 1 - turn;
      std::swap(column(row, 0), column(static_cast<uint64_t>(pivots[row] - 1), 0));
    }
  });
}

int32_t status_of_halves(int32_t first, int32_t second, uint64_t cut) {
  return first != 0 || second == 0 ? first : second + static_cast<int32_t>(cut);
}

}  // namespace

int32_t factor_lu(ThreadPool& threads, Dense matrix, int32_t* pivots) {
  if (matrix.columns == 1) {
    const uint64_t pivot = kernels::index_of_largest(matrix.data, matrix.rows);
    *pivots = static_cast<int32_t>(pivot + 1);
    std::swap(matrix(0, 0), matrix(pivot, 0));
    if (matrix(0, 0) == 0) {
      return 1;
    }
    scale(matrix.below(1), 1 / matrix(0, 0));
    return 0;
  }
  Interruption::check();
  const uint64_t cut = matrix.columns / 2;
  const Quarters parts(matrix, cut);
  const std::span later(pivots + cut, matrix.columns - cut);
  const int32_t first = factor_lu(threads, matrix.left(cut), pivots);
  exchange_rows(threads, matrix.right_of(cut), {pivots, cut}, Direction::kForward);
  substitute(threads, parts.first, Diagonal::kOnes, Direction::kForward, parts.above);
  subtract_product(threads, parts.last, parts.below, parts.above);
  const int32_t second = factor_lu(threads, parts.last, later.data());
  exchange_rows(threads, parts.below, later, Direction::kForward);
  for (int32_t& pivot : later) {
    pivot += static_cast<int32_t>(cut);
  }
  return status_of_halves(first, second, cut);
}

void solve_lu(ThreadPool& threads, Dense factors, const int32_t* pivots, Dense sides) {
  exchange_rows(threads, sides, {pivots, factors.rows}, Direction::kForward);
  substitute(threads, factors, Diagonal::kOnes, Direction::kForward, sides);
  substitute(threads, factors, Diagonal::kStored, Direction::kBackward, sides);
}

void solve_transposed_lu(ThreadPool& threads, Dense factors, const int32_t* pivots, Dense sides) {
  substitute(threads, factors.transposed(), Diagonal::kStored, Direction::kForward, sides);
  substitute(threads, factors.transposed(), Diagonal::kOnes, Direction::kBackward, sides);
  exchange_rows(threads, sides, {pivots, factors.rows}, Direction::kBackward);
}

int32_t factor_cholesky(ThreadPool& threads, Dense matrix) {
  if (matrix.columns == 1) {
    matrix(0, 0) = sqrt(matrix(0, 0));
    return matrix(0, 0) > 0 ? 0 : 1;
  }
  const uint64_t cut = matrix.columns / 2;
  const Quarters parts(matrix, cut);
  if (const int32_t status = factor_cholesky(threads, parts.first); status != 0) {
    return status;
  }
  substitute(threads, parts.first, Diagonal::kStored, Direction::kForward, parts.below.transposed());
  subtract_product(threads, parts.last, parts.below, parts.below.transposed());
  return status_of_halves(0, factor_cholesky(threads, parts.last), cut);
}

void solve_cholesky(ThreadPool& threads, Dense factor, Dense sides) {
  substitute(threads, factor, Diagonal::kStored, Direction::kForward, sides);
  substitute(threads, factor.transposed(), Diagonal::kStored, Direction::kBackward, sides);
}

}  // namespace belay::solvers::host
