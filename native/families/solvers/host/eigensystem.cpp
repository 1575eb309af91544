// Householder reduction to a tridiagonal matrix, and then the implicit QR iteration: Golub and Van Loan, "Matrix
// Computations", section 8.3.
#include <algorithm>

#include "families/solvers/host/reflections.h"
#include "families/solvers/host/rotations.h"
#include "families/solvers/host/spectra.h"

namespace belay::solvers::host {
namespace {

// H S H is S - v w' - w v', where w = p - (tau p'v / 2) v and p = tau S v.
void reflect_both_sides(ThreadPool& threads, Dense vector, double coefficient, Dense symmetric) {
  const Scratch vwv(vector.rows, 3);
  const Dense w = vwv.view.column(1);
  multiply(threads, w, symmetric, vector, coefficient);
  const double overlap = coefficient * dot(threads, w, vector) / 2;
  for_each_pair(w, vector, [overlap](double& element, double value) { element -= overlap * value; });
  assign(vwv.view.column(0), vector);
  assign(vwv.view.column(2), vector);
  subtract_product(threads, symmetric, vwv.view.left(2), vwv.view.right_of(1).transposed());
}

// matrix = Q band Q'
Band tridiagonalize(ThreadPool& threads, Dense matrix, Dense q) {
  const uint64_t last = matrix.rows - 1;
  Band band(matrix.rows);
  const Scratch t(last, last);
  for (uint64_t k = 0; k < last; ++k) {
    const Dense vector = matrix.column(k).below(k + 1);
    const Reflection reflection = make_reflection(threads, vector);
    band.diagonal[k] = matrix(k, k);
    band.beside[k] = reflection.image;
    t.view(k, k) = reflection.coefficient;
    clear(matrix.column(k).top(k + 1));
    reflect_both_sides(threads, vector, reflection.coefficient, Quarters(matrix, k + 1).last);
  }
  band.diagonal[last] = matrix(last, last);
  form_product(threads, matrix.left(last), t.view, q);
  return band;
}

// Makes a bulge at the top of the block, and chases it out at the bottom.
void sweep_tridiagonal(Band& band, uint64_t first, uint64_t last, Basis& basis) {
  std::vector<double>& d = band.diagonal;
  std::vector<double>& e = band.beside;
  double shifted = d[first] - wilkinson_shift(d[last - 1], e[last - 1], d[last]);
  double bulge = e[first];
  for (uint64_t k = first; k < last; ++k) {
    const Rotation rotation = Rotation::zeroing(k == first ? shifted : e[k - 1], bulge);
    double mirror = e[k];
    rotation.apply(d[k], mirror);  // the rows
    rotation.apply(e[k], d[k + 1]);
    rotation.apply(d[k], e[k]);  // the columns
    rotation.apply(mirror, d[k + 1]);
    if (k + 1 < last) {
      bulge = 0;
      rotation.apply(bulge, e[k + 1]);
    }
    basis.rotate(k, k + 1, rotation);
  }
}

}  // namespace

bool find_eigensystem(ThreadPool& threads, Dense matrix, double* values) {
  Basis basis(threads, matrix.rows);
  Band band = tridiagonalize(threads, matrix, basis.start());
  const bool has_converged =
      band.iterate([&](uint64_t first, uint64_t last) { sweep_tridiagonal(band, first, last, basis); });
  basis.finish(matrix);
  std::ranges::copy(band.diagonal, values);
  return has_converged;
}

}  // namespace belay::solvers::host
