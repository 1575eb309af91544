package dev.belay;

import static java.util.Objects.requireNonNull;

/** The part of a {@link Scope} that multiplies f32 or f64 matrices. A vector is a matrix of one row or column. */
public sealed interface ProductOperations permits Scope {
  /** Returns the product of two f32 or two f64 matrices. */
  default Matrix matmul(MatrixView left, MatrixView right) {
    Checks.operands(left, right);
    return self().ownMatrix(stream -> Native.matmul(stream, left, right));
  }

  /** Overwrites the target, which may overlap the operands, with their product. */
  default void matmulInto(MatrixView target, MatrixView left, MatrixView right) {
    matmulInto(target, left, right, 1, 0);
  }

  /** Computes {@code target = alpha (left x right) + beta target}. When beta is 0 the target is not read. */
  default void matmulInto(MatrixView target, MatrixView left, MatrixView right, double alpha, double beta) {
    requireNonNull(target, "target");
    Checks.operands(left, right);
    self().run(stream -> Native.matmulInto(stream, target, left, right, new Structs.MatmulOptions(alpha, beta)));
  }

  /**
   * Multiplies item by item, and returns the products stacked. An operand with one item is used for every item of the
   * other. An item's result does not depend on the items around it.
   */
  default Matrix matmul(MatrixBatch left, MatrixBatch right) {
    Checks.operands(left, right);
    return self().ownMatrix(stream -> Native.matmulBatch(stream, left, right));
  }

  /** Overwrites each item of the target with its product. */
  default void matmulInto(MatrixBatch target, MatrixBatch left, MatrixBatch right) {
    matmulInto(target, left, right, 1, 0);
  }

  /** Computes {@code target = alpha (left x right) + beta target}, item by item. */
  default void matmulInto(MatrixBatch target, MatrixBatch left, MatrixBatch right, double alpha, double beta) {
    requireNonNull(target, "target");
    Checks.operands(left, right);
    self().run(stream -> Native.matmulBatchInto(stream, target, left, right, new Structs.MatmulOptions(alpha, beta)));
  }

  /** Returns the dot product of two vectors of one length, each a row or a column, as a 1 x 1 matrix. */
  default Matrix dot(MatrixView left, MatrixView right) {
    Checks.operands(left, right);
    return self().ownMatrix(stream -> Native.dot(stream, left, right));
  }

  /** Returns a matrix whose row i and column j compare left row i with right row j. */
  default Matrix compareRows(MatrixView left, MatrixView right, VectorMetric metric) {
    Checks.operands(left, right);
    int code = requireNonNull(metric, "metric").code;
    return self().ownMatrix(stream -> Native.compareRows(stream, left, right, code));
  }

  /**
   * Returns the best {@code k} right rows for each left row: best first, then by index, with NaN scores last. Memory
   * does not grow with the product of the two row counts.
   *
   * @throws ShapeException if the right has fewer than {@code k} rows
   * @throws LimitException otherwise, if {@code k} is more than 4,096
   */
  default Neighbors nearestRows(MatrixView left, MatrixView right, VectorMetric metric, int k) {
    Checks.operands(left, right);
    int code = requireNonNull(metric, "metric").code;
    Checks.size(k, "k");
    Structs.Neighbors ids = self().call(stream -> Native.nearestRows(stream, left, right, code, k));
    Matrix indices;
    try {
      indices = self().adoptMatrix(ids.indices());
    } catch (RuntimeException e) {
      Native.matrixDestroy(ids.scores());
      throw e;
    }
    return new Neighbors(indices, self().adoptMatrix(ids.scores()));
  }

  private Scope self() {
    return (Scope) this;
  }
}
