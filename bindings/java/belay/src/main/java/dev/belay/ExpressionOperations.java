package dev.belay;

import static java.util.Objects.requireNonNull;

import dev.belay.Constants.Reduction;

/**
 * The part of a {@link Scope} that runs an {@link Expr}, in one pass: into a matrix, or into a reduction.
 *
 * <p>A reduction's result is a matrix on the device, 1 x 1 unless a {@link Per} says otherwise;
 * {@link MatrixView#toDouble} fetches it. Sums are accumulated in f64 and are reproducible bit for bit. As in NumPy, a
 * NaN makes the result NaN and counts as both the least and the greatest value, a minimum, a maximum or the index of
 * either needs at least one value, and an index over a whole matrix counts row by row. The sum of integers is an i64,
 * or a u64 if they are unsigned, and wraps; their mean, variance and norm are f64.
 */
public sealed interface ExpressionOperations permits Scope {
  /** Returns the expression's values as a new matrix. */
  default Matrix evaluate(Expr expression) {
    FlatExpr flat = FlatExpr.of(expression);
    return self().ownMatrix(stream -> Native.evaluate(stream, flat));
  }

  /**
   * Overwrites a matrix or view with an expression of its type, broadcast to its shape if need be. The expression may
   * use the target: the result is as if all its matrices had been read first.
   */
  default void assign(MatrixView target, Expr expression) {
    requireNonNull(target, "target");
    FlatExpr flat = FlatExpr.of(expression);
    self().run(stream -> Native.evaluateInto(stream, target, flat));
  }

  /** Returns the sum. */
  default Matrix sum(Expr values) {
    return sum(values, Per.MATRIX);
  }

  /** As {@link #sum(Expr)}, for each row or column. */
  default Matrix sum(Expr values, Per per) {
    return reduce(values, Reduction.SUM, per);
  }

  /** Returns the mean, which is NaN for no values. */
  default Matrix mean(Expr values) {
    return mean(values, Per.MATRIX);
  }

  /** As {@link #mean(Expr)}, for each row or column. */
  default Matrix mean(Expr values, Per per) {
    return reduce(values, Reduction.MEAN, per);
  }

  /** Returns the mean squared deviation from the mean, which is NaN for no values. */
  default Matrix variance(Expr values) {
    return variance(values, Per.MATRIX);
  }

  /** As {@link #variance(Expr)}, for each row or column. */
  default Matrix variance(Expr values, Per per) {
    return reduce(values, Reduction.VARIANCE, per);
  }

  /** Returns the least value. */
  default Matrix min(Expr values) {
    return min(values, Per.MATRIX);
  }

  /** As {@link #min(Expr)}, for each row or column. */
  default Matrix min(Expr values, Per per) {
    return reduce(values, Reduction.MIN, per);
  }

  /** Returns the greatest value. */
  default Matrix max(Expr values) {
    return max(values, Per.MATRIX);
  }

  /** As {@link #max(Expr)}, for each row or column. */
  default Matrix max(Expr values, Per per) {
    return reduce(values, Reduction.MAX, per);
  }

  /** Returns the first index of the least value, as i64. */
  default Matrix argMin(Expr values) {
    return argMin(values, Per.MATRIX);
  }

  /** As {@link #argMin(Expr)}, for each row or column. */
  default Matrix argMin(Expr values, Per per) {
    return reduce(values, Reduction.ARGMIN, per);
  }

  /** Returns the first index of the greatest value, as i64. */
  default Matrix argMax(Expr values) {
    return argMax(values, Per.MATRIX);
  }

  /** As {@link #argMax(Expr)}, for each row or column. */
  default Matrix argMax(Expr values, Per per) {
    return reduce(values, Reduction.ARGMAX, per);
  }

  /** Returns how many values are not 0, as i64. */
  default Matrix countNonZero(Expr values) {
    return countNonZero(values, Per.MATRIX);
  }

  /** As {@link #countNonZero(Expr)}, for each row or column. */
  default Matrix countNonZero(Expr values, Per per) {
    return reduce(values, Reduction.COUNT_NON_ZERO, per);
  }

  /** Returns how many values are NaN or infinite, as i64. */
  default Matrix countNonFinite(Expr values) {
    return countNonFinite(values, Per.MATRIX);
  }

  /** As {@link #countNonFinite(Expr)}, for each row or column. */
  default Matrix countNonFinite(Expr values, Per per) {
    return reduce(values, Reduction.COUNT_NON_FINITE, per);
  }

  /** Returns the Euclidean norm, {@code sqrt(sum(a^2))}, without intermediate overflow or underflow. */
  default Matrix norm(Expr values) {
    return norm(values, Per.MATRIX);
  }

  /** As {@link #norm(Expr)}, for each row or column. */
  default Matrix norm(Expr values, Per per) {
    return reduce(values, Reduction.NORM, per);
  }

  /** Returns {@code exp(a) / sum(exp(a))} for each value a, without overflow, in the values' shape and type. */
  default Matrix softmax(Expr values) {
    return softmax(values, Per.MATRIX);
  }

  /** As {@link #softmax(Expr)}, within each row or column. */
  default Matrix softmax(Expr values, Per per) {
    FlatExpr flat = FlatExpr.of(values);
    int code = requireNonNull(per, "per").code;
    return self().ownMatrix(stream -> Native.softmax(stream, flat, code));
  }

  private Matrix reduce(Expr values, Reduction reduction, Per per) {
    FlatExpr flat = FlatExpr.of(values);
    int code = requireNonNull(per, "per").code;
    return self().ownMatrix(stream -> Native.reduceExpression(stream, flat, reduction.code, code));
  }

  private Scope self() {
    return (Scope) this;
  }
}
