// Householder reduction to an upper bidiagonal matrix, and then the Golub-Kahan iteration: Golub and Van Loan, "Matrix
// Computations", section 8.6.
#include <utility>

#include "families/solvers/host/reflections.h"
#include "families/solvers/host/rotations.h"
#include "families/solvers/host/spectra.h"

namespace belay::solvers::host {
namespace {

// matrix = U band V'
Band bidiagonalize(ThreadPool& threads, Dense matrix, Dense u, Dense v) {
  const uint64_t order = matrix.rows;
  Band band(order);
  const Scratch left_t(order, order);
  const Scratch right_t(order - 1, order - 1);
  const Scratch right_vectors(order, order - 1);
  const auto reflect_by = [&](Dense vector, double& coefficient, Dense target) {
    const Reflection reflection = make_reflection(threads, vector);
    coefficient = reflection.coefficient;
    reflect(threads, vector, {&coefficient, 1, 1, 1, 1}, target);
    return reflection.image;
  };
  for (uint64_t k = 0; k < order; ++k) {
    const Quarters rest(Quarters(matrix, k).last, 1);
    clear(matrix.column(k).top(k));
    band.diagonal[k] = reflect_by(matrix.column(k).below(k), left_t.view(k, k), matrix.below(k).right_of(k + 1));
    if (k + 1 < order) {
      const Dense vector = right_vectors.view.column(k).below(k + 1);
      assign(vector, rest.above.transposed());
      band.beside[k] = reflect_by(vector, right_t.view(k, k), rest.last.transposed());
    }
  }
  form_product(threads, matrix, left_t.view, u);
  form_product(threads, right_vectors.view, right_t.view, v);
  return band;
}

class BidiagonalIteration {
 public:
  BidiagonalIteration(Band& band, Basis& u, Basis& v) : d_(band.diagonal), e_(band.beside), u_(u), v_(v) {}

  // A zero on the diagonal would stop the bulge, so it splits the block instead.
  void sweep(uint64_t first, uint64_t last) {
    for (uint64_t k = first; k <= last; ++k) {
      if (is_negligible(d_[k], k > first ? e_[k - 1] : 0, k < last ? e_[k] : 0)) {
        d_[k] = 0;
        k < last ? clear_row(k, last) : clear_column(first, last);
        return;
      }
    }
    chase_bulge(first, last);
  }

 private:
  void clear_row(uint64_t row, uint64_t last) {
    double stray = std::exchange(e_[row], 0);
    for (uint64_t k = row + 1; k <= last; ++k) {
      const Rotation rotation = Rotation::zeroing(d_[k], std::exchange(stray, 0));
      if (k < last) {
        rotation.apply(e_[k], stray);
      }
      u_.rotate(k, row, rotation);
    }
  }

  void clear_column(uint64_t first, uint64_t column) {
    double stray = std::exchange(e_[column - 1], 0);
    for (uint64_t k = column; k-- > first;) {
      const Rotation rotation = Rotation::zeroing(d_[k], std::exchange(stray, 0));
      if (k > first) {
        rotation.apply(e_[k - 1], stray);
      }
      v_.rotate(k, column, rotation);
    }
  }

  // A step of the QR iteration on B'B, which is never formed.
  void chase_bulge(uint64_t first, uint64_t last) {
    const auto column_squares = [&](uint64_t k) { return d_[k] * d_[k] + (k > first ? e_[k - 1] * e_[k - 1] : 0); };
    double shifted = column_squares(first) -
                     wilkinson_shift(column_squares(last - 1), d_[last - 1] * e_[last - 1], column_squares(last));
    double bulge = d_[first] * e_[first];
    for (uint64_t k = first; k < last; ++k) {
      const Rotation of_columns = Rotation::zeroing(k == first ? shifted : e_[k - 1], std::exchange(bulge, 0));
      of_columns.apply(d_[k], e_[k]);
      of_columns.apply(bulge, d_[k + 1]);
      v_.rotate(k, k + 1, of_columns);

      const Rotation of_rows = Rotation::zeroing(d_[k], std::exchange(bulge, 0));
      of_rows.apply(e_[k], d_[k + 1]);
      if (k + 1 < last) {
        of_rows.apply(bulge, e_[k + 1]);
      }
      u_.rotate(k, k + 1, of_rows);
    }
  }

  std::vector<double>& d_;
  std::vector<double>& e_;
  Basis& u_;
  Basis& v_;
};

}  // namespace

bool find_svd(ThreadPool& threads, Dense matrix, Dense u, double* values, Dense v) {
  Basis left(threads, matrix.rows);
  Basis right(threads, matrix.rows);
  Band band = bidiagonalize(threads, matrix, left.start(), right.start());
  BidiagonalIteration iteration(band, left, right);
  const bool has_converged = band.iterate([&](uint64_t first, uint64_t last) { iteration.sweep(first, last); });
  left.finish(u);
  right.finish(v);
  for (uint64_t index = 0; index < matrix.rows; ++index) {
    const double value = band.diagonal[index];
    values[index] = std::abs(value);
    scale(u.column(index), value < 0 ? -1 : 1);
  }
  return has_converged;
}

}  // namespace belay::solvers::host
