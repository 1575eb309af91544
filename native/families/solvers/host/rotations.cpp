#include "families/solvers/host/rotations.h"

namespace belay::solvers::host {

bool Band::iterate(FunctionRef<void(uint64_t, uint64_t)> sweep) {
  uint64_t sweeps_left = kMaxSweepsPerValue * diagonal.size();
  for (uint64_t last = diagonal.size() - 1; last > 0;) {
    uint64_t first = last;
    while (first > 0 && !is_negligible(beside[first - 1], diagonal[first - 1], diagonal[first])) {
      --first;
    }
    if (first > 0) {
      beside[first - 1] = 0;
    }
    if (first == last) {
      --last;
    } else if (sweeps_left-- == 0) {
      return false;
    } else {
      sweep(first, last);
    }
  }
  return true;
}

void Basis::rotate(uint64_t x, uint64_t y, Rotation rotation) {
  constexpr size_t kMaxPending = size_t{1} << 16;
  pending_.push_back({x, y, rotation});
  if (pending_.size() == kMaxPending) {
    apply_pending();
  }
}

void Basis::apply_pending() {
  constexpr size_t kStripRows = 32;
  threads_.for_each_piece(vectors_.view.rows, kStripRows, [&](size_t first, size_t rows) {
    const Dense original = vectors_.view.below(first).top(rows);
    const Scratch strip(rows, original.columns);
    assign(strip.view, original);
    for (const Pending& next : pending_) {
      const Rotation rotation = next.rotation;
      double* const x = &strip.view(0, next.x);
      double* const y = &strip.view(0, next.y);
      for (size_t row = 0; row < rows; ++row) {
        rotation.apply(x[row], y[row]);
      }
    }
    assign(original, strip.view);
  });
  pending_.clear();
}

void Basis::finish(Dense target) {
  apply_pending();
  assign(target, vectors_.view);
}

}  // namespace belay::solvers::host
