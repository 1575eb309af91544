// What the two QR iterations share: Givens rotations, the shift, and the vectors that the rotations turn.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "families/solvers/host/dense.h"

namespace belay::solvers::host {

// LAPACK's bound, far above the two or three that are usual.
inline constexpr uint64_t kMaxSweepsPerValue = 30;

struct Rotation {
  double cosine;
  double sine;

  // The one that turns (kept, zeroed) into (length, 0). `kept` gets that length.
  static Rotation zeroing(double& kept, double zeroed) {
    const double length = std::hypot(kept, zeroed);
    if (length < std::numeric_limits<double>::min()) {
      return {1, 0};
    }
    const Rotation rotation{kept / length, zeroed / length};
    kept = length;
    return rotation;
  }

  void apply(double& x, double& y) const {
    const double turned = cosine * x + sine * y;
    y = cosine * y - sine * x;
    x = turned;
  }
};

// The matrix has been scaled to about 1.
inline bool is_negligible(double value, double neighbor, double other_neighbor) {
  constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
  return std::abs(value) <= kEpsilon * (std::abs(neighbor) + std::abs(other_neighbor) + kEpsilon);
}

// The eigenvalue of the symmetric 2x2 matrix that is nearer to its last element.
inline double wilkinson_shift(double first, double off_diagonal, double last) {
  const double half_gap = (first - last) / 2;
  return last - off_diagonal * off_diagonal / (half_gap + std::copysign(std::hypot(half_gap, off_diagonal), half_gap));
}

// The diagonal and the off-diagonal of a symmetric tridiagonal or a bidiagonal matrix.
struct Band {
  explicit Band(uint64_t order) : diagonal(order), beside(order - 1) {}

  // Calls sweep(first, last) on the last unreduced block, until every block is 1x1. Returns false if that takes too
  // long.
  bool iterate(FunctionRef<void(uint64_t, uint64_t)> sweep);

  std::vector<double> diagonal;
  std::vector<double> beside;
};

// An orthogonal matrix whose columns are rotated. Rotations are queued until there are many, and then all are applied
// to one strip of rows at a time, while it is in the cache.
class Basis : Immovable {
 public:
  Basis(ThreadPool& threads, uint64_t order) : threads_(threads), vectors_(order, order) {}

  // Before the first rotation.
  [[nodiscard]] Dense start() const { return vectors_.view; }

  void rotate(uint64_t x, uint64_t y, Rotation rotation);

  void finish(Dense target);

 private:
  struct Pending {
    uint64_t x;
    uint64_t y;
    Rotation rotation;
  };

  void apply_pending();

  ThreadPool& threads_;
  Scratch vectors_;
  std::vector<Pending> pending_;
};

}  // namespace belay::solvers::host
