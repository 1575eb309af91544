// Reductions. An expression is reduced as it is computed, and never stored.
#ifndef BELAY_REDUCTION_HPP
#define BELAY_REDUCTION_HPP

#include "belay/expression.hpp"
#include "belay/reduction.h"

namespace belay::inline v1 {

// Whether there is one result for the whole matrix, one for each row or one for each column.
enum class Per : belay_per {
  kMatrix = BELAY_PER_MATRIX,
  kRow = BELAY_PER_ROW,
  kColumn = BELAY_PER_COLUMN,
};

namespace detail {

inline Matrix reduce(const Stream& stream, const Expr& values, belay_reduction reduction, Per per) {
  if (const auto source = ExprAccess::operand(values)) {
    return make<Matrix>(belay_reduce, stream.raw(), source->raw(), reduction, raw(per));
  }
  return make<Matrix>(belay_reduce_expression, stream.raw(), ExprAccess::arrays(values).raw(), reduction, raw(per));
}

}  // namespace detail

inline Matrix sum(const Stream& stream, const Expr& values, Per per = Per::kMatrix) {
  return detail::reduce(stream, values, BELAY_REDUCE_SUM, per);
}

inline Matrix mean(const Stream& stream, const Expr& values, Per per = Per::kMatrix) {
  return detail::reduce(stream, values, BELAY_REDUCE_MEAN, per);
}

inline Matrix min(const Stream& stream, const Expr& values, Per per = Per::kMatrix) {
  return detail::reduce(stream, values, BELAY_REDUCE_MIN, per);
}

inline Matrix max(const Stream& stream, const Expr& values, Per per = Per::kMatrix) {
  return detail::reduce(stream, values, BELAY_REDUCE_MAX, per);
}

inline Matrix arg_min(const Stream& stream, const Expr& values, Per per = Per::kMatrix) {
  return detail::reduce(stream, values, BELAY_REDUCE_ARGMIN, per);
}

inline Matrix arg_max(const Stream& stream, const Expr& values, Per per = Per::kMatrix) {
  return detail::reduce(stream, values, BELAY_REDUCE_ARGMAX, per);
}

inline Matrix count_non_finite(const Stream& stream, const Expr& values, Per per = Per::kMatrix) {
  return detail::reduce(stream, values, BELAY_REDUCE_COUNT_NON_FINITE, per);
}

inline Matrix norm(const Stream& stream, const Expr& values, Per per = Per::kMatrix) {
  return detail::reduce(stream, values, BELAY_REDUCE_NORM, per);
}

inline Matrix variance(const Stream& stream, const Expr& values, Per per = Per::kMatrix) {
  return detail::reduce(stream, values, BELAY_REDUCE_VARIANCE, per);
}

inline Matrix count_non_zero(const Stream& stream, const Expr& values, Per per = Per::kMatrix) {
  return detail::reduce(stream, values, BELAY_REDUCE_COUNT_NON_ZERO, per);
}

inline Matrix softmax(const Stream& stream, const Expr& values, Per per = Per::kMatrix) {
  return detail::make<Matrix>(belay_softmax, stream.raw(), detail::ExprAccess::arrays(values).raw(), detail::raw(per));
}

inline Matrix dot(const Stream& stream, MatrixView left, MatrixView right) {
  return detail::make<Matrix>(belay_dot, stream.raw(), left.raw(), right.raw());
}

}  // namespace belay::inline v1

#endif
