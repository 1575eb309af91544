package dev.belay;

import static java.util.Objects.requireNonNull;

/**
 * The part of a {@link Scope} that multiplies matrices of one floating-point type. A vector is a matrix of one row or
 * column.
 *
 * <p>Products of f16 or bf16 are summed in f32, on the tensor cores where there are any, and rounded once. Their target
 * may also be f32, and then gets the sums without that rounding. For these types, the scores of {@link #compareRows}
 * and {@link #nearestRows} are always f32.
 */
public sealed interface ProductOperations permits Scope {
  /** Returns the product. */
  default Matrix matmul(MatrixView left, MatrixView right) {
    Checks.operands(left, right);
    return self().ownMatrix(stream -> Native.matmul(stream, left, right));
  }

  /** Returns the product, with f32 operands taken at the given precision. */
  default Matrix matmul(MatrixView left, MatrixView right, ProductPrecision precision) {
    Checks.operands(left, right);
    if (left.columns() != right.rows()) {
      return matmul(left, right); // Throws, before a product of the wrong size is allocated.
    }
    Matrix product = self().zeros(left.type(), left.rows(), right.columns());
    return Scope.filled(product, made -> matmulInto(made, left, right, 1, 0, precision));
  }

  /** Overwrites the target, which may overlap the operands, with their product. */
  default void matmulInto(MatrixView target, MatrixView left, MatrixView right) {
    matmulInto(target, left, right, 1, 0);
  }

  /** Computes {@code target = alpha * (left x right) + beta * target}. When beta is 0 the target is not read. */
  default void matmulInto(MatrixView target, MatrixView left, MatrixView right, double alpha, double beta) {
    matmulInto(target, left, right, alpha, beta, ProductPrecision.FULL);
  }

  /** The same, with f32 operands taken at the given precision. */
  default void matmulInto(
      MatrixView target, MatrixView left, MatrixView right, double alpha, double beta, ProductPrecision precision) {
    requireNonNull(target, "target");
    Checks.operands(left, right);
    Structs.MatmulOptions options = options(alpha, beta, precision);
    self().run(stream -> Native.matmulInto(stream, target, left, right, options));
  }

  /**
   * Multiplies item by item, and returns the products stacked. An operand with one item is used for every item of the
   * other. An item's result does not depend on the other items.
   */
  default Matrix matmul(MatrixBatch left, MatrixBatch right) {
    Checks.operands(left, right);
    return self().ownMatrix(stream -> Native.matmulBatch(stream, left, right));
  }

  /** Overwrites each item of the target with its product. */
  default void matmulInto(MatrixBatch target, MatrixBatch left, MatrixBatch right) {
    matmulInto(target, left, right, 1, 0);
  }

  /** Computes {@code target = alpha * (left x right) + beta * target}, item by item. */
  default void matmulInto(MatrixBatch target, MatrixBatch left, MatrixBatch right, double alpha, double beta) {
    matmulInto(target, left, right, alpha, beta, ProductPrecision.FULL);
  }

  /** The same, with f32 operands taken at the given precision. */
  default void matmulInto(
      MatrixBatch target, MatrixBatch left, MatrixBatch right, double alpha, double beta, ProductPrecision precision) {
    requireNonNull(target, "target");
    Checks.operands(left, right);
    Structs.MatmulOptions options = options(alpha, beta, precision);
    self().run(stream -> Native.matmulBatchInto(stream, target, left, right, options));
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
   * use does not grow with the product of the two row counts.
   *
   * @throws ShapeException if {@code right} has fewer than {@code k} rows
   */
  default Neighbors nearestRows(MatrixView left, MatrixView right, VectorMetric metric, int k) {
    Checks.operands(left, right);
    int code = requireNonNull(metric, "metric").code;
    Checks.size(k, "k");
    Structs.Neighbors ids = self().call(stream -> Native.nearestRows(stream, left, right, code, k));
    Matrix[] parts = self().adoptMatrices(ids.indices(), ids.scores());
    return new Neighbors(parts[0], parts[1]);
  }

  private static Structs.MatmulOptions options(double alpha, double beta, ProductPrecision precision) {
    return new Structs.MatmulOptions(alpha, beta, requireNonNull(precision, "precision").code);
  }

  private Scope self() {
    return (Scope) this;
  }
}
