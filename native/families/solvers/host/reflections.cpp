// After Elmroth and Gustavson, "Applying recursion to serial and parallel QR factorization leads to better performance"
// (2000).
#include "families/solvers/host/reflections.h"

#include <cmath>
#include <utility>

#include "core/interruption.h"

namespace belay::solvers::host {
namespace {

// Completes T from those of the reflections before and after the cut.
void join_halves(ThreadPool& threads, Dense v, Dense t, uint64_t cut) {
  const Quarters vectors(v, cut);
  const Quarters parts(t, cut);
  const Scratch partial(cut, parts.above.columns);
  multiply(threads, parts.above, vectors.below.transposed(), vectors.last);
  multiply(threads, partial.view, parts.first, parts.above);
  multiply(threads, parts.above, partial.view, parts.last, -1);
}

void complete_coefficients(ThreadPool& threads, Dense v, Dense t) {
  if (const uint64_t cut = v.columns / 2; cut > 0) {
    complete_coefficients(threads, v.left(cut), Quarters(t, cut).first);
    complete_coefficients(threads, Quarters(v, cut).last, Quarters(t, cut).last);
    join_halves(threads, v, t, cut);
  }
}

}  // namespace

Reflection make_reflection(ThreadPool& threads, Dense column) {
  constexpr double kNegligibleSquares = 0x1p-900;  // a smaller sum may have lost bits to underflow
  Interruption::check();
  const double head = std::exchange(column(0, 0), 1);
  const Dense tail = column.below(1);
  const double squares = dot(threads, tail, tail);
  if (squares < kNegligibleSquares) {
    return {0, head};
  }
  const double image = -std::copysign(std::sqrt(head * head + squares), head);
  scale(tail, 1 / (head - image));
  return {(image - head) / image, image};
}

void reflect(ThreadPool& threads, Dense v, Dense t, Dense target) {
  const Scratch projections(v.columns, target.columns);
  const Scratch weights(v.columns, target.columns);
  multiply(threads, projections.view, v.transposed(), target);
  multiply(threads, weights.view, t, projections.view);
  subtract_product(threads, target, v, weights.view);
}

void factor_qr(ThreadPool& threads, Dense matrix, Dense t, Dense r) {
  if (matrix.columns == 1) {
    const Reflection reflection = make_reflection(threads, matrix);
    t(0, 0) = reflection.coefficient;
    r(0, 0) = reflection.image;
    return;
  }
  const uint64_t cut = matrix.columns / 2;
  const Quarters parts(matrix, cut);
  const Quarters of_t(t, cut);
  const Quarters of_r(r, cut);
  factor_qr(threads, matrix.left(cut), of_t.first, of_r.first);
  reflect(threads, matrix.left(cut), of_t.first.transposed(), matrix.right_of(cut));
  assign(of_r.above, parts.above);
  for (const Dense& zeros : {parts.above, of_t.below, of_r.below}) {
    clear(zeros);
  }
  factor_qr(threads, parts.last, of_t.last, of_r.last);
  join_halves(threads, matrix, t, cut);
}

void form_product(ThreadPool& threads, Dense v, Dense t, Dense product) {
  complete_coefficients(threads, v, t);
  const Scratch weights(v.columns, v.rows);
  multiply(threads, weights.view, t, v.transposed());
  multiply(threads, product, v, weights.view, -1);
  for (uint64_t index = 0; index < product.rows; ++index) {
    product(index, index) += 1;
  }
}

}  // namespace belay::solvers::host
