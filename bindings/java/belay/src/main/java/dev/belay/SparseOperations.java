package dev.belay;

import static java.util.Objects.requireNonNull;

import java.util.function.Function;

/**
 * The part of a {@link Scope} that makes sparse matrices of f32 or f64, and multiplies them with dense ones.
 *
 * <p>As in SciPy, an entry stays stored even if its value is 0, and a position without an entry takes no part in a
 * product. So a NaN in a dense operand spreads only through entries.
 */
public sealed interface SparseOperations permits Scope {
  /**
   * Returns a sparse matrix from triples of a row, a column and a value, in any order. Values at the same position are
   * summed. The three arrays are vectors of the same length, or have the same shape, and are copied. It waits until the
   * indices, which may have any integer type, have been checked, and so cannot be recorded.
   *
   * @throws IndexOutOfBoundsException if an index is negative or too large
   */
  default SparseMatrix sparseMatrix(
      long rows, long columns, DeviceArray rowIndices, DeviceArray columnIndices, DeviceArray values) {
    Checks.size(rows, "rows");
    Checks.size(columns, "columns");
    try (Scope nested = self().scope()) {
      MatrixView i = asMatrix(nested, requireNonNull(rowIndices, "rowIndices"));
      MatrixView j = asMatrix(nested, requireNonNull(columnIndices, "columnIndices"));
      MatrixView v = asMatrix(nested, requireNonNull(values, "values"));
      return ownSparse(stream -> Native.sparseMatrixCreate(stream, rows, columns, i, j, v));
    }
  }

  /** The same, from arrays on the host. */
  default SparseMatrix sparseMatrix(long rows, long columns, int[] rowIndices, int[] columnIndices, float[] values) {
    return uploaded(rows, columns, rowIndices, columnIndices, HostArray.of(values));
  }

  /** The same, from arrays on the host. */
  default SparseMatrix sparseMatrix(long rows, long columns, int[] rowIndices, int[] columnIndices, double[] values) {
    return uploaded(rows, columns, rowIndices, columnIndices, HostArray.of(values));
  }

  /**
   * Returns a matrix with the same pattern and other values: a contiguous vector of f32 or f64, with an element for
   * each entry. Nothing is copied, and the result keeps both alive.
   */
  default SparseMatrix withValues(SparseMatrix pattern, MatrixView values) {
    self().requireOwnContext(pattern, "pattern");
    requireNonNull(values, "values");
    return ownSparse(unused -> Native.sparseMatrixWithValues(pattern, values));
  }

  /** Returns a second handle to the same pattern and values, owned by this scope and closed separately. */
  default SparseMatrix share(SparseMatrix matrix) {
    self().requireOwnContext(matrix, "matrix");
    return ownSparse(unused -> Native.sparseMatrixShare(matrix));
  }

  /** Returns each entry's row, as a column of i64. */
  default Matrix rowIndices(SparseView source) {
    requireNonNull(source, "source");
    return self().ownMatrix(stream -> Native.sparseMatrixRowIndices(stream, source));
  }

  /** Returns each entry's column, as a column of i64. */
  default Matrix columnIndices(SparseView source) {
    requireNonNull(source, "source");
    return self().ownMatrix(stream -> Native.sparseMatrixColumnIndices(stream, source));
  }

  /** Returns a dense matrix, with zeros where there is no entry. */
  default Matrix toDense(SparseView source) {
    requireNonNull(source, "source");
    return self().ownMatrix(stream -> Native.sparseMatrixToDense(stream, source));
  }

  /**
   * Returns the product, where the left operand may be sparse. An element's bits then depend only on its own row and
   * column of the operands, and are the same on every device.
   */
  default Matrix matmul(MatrixOperand left, MatrixView right) {
    Checks.operands(left, right);
    return left instanceof SparseView sparse
        ? self().ownMatrix(stream -> Native.sparseMatmul(stream, sparse, right))
        : self().matmul((MatrixView) left, right);
  }

  /** The same, where the right operand may be sparse. */
  default Matrix matmul(MatrixView left, MatrixOperand right) {
    Checks.operands(left, right);
    return right instanceof SparseView sparse
        ? self().ownMatrix(stream -> Native.matmulBySparse(stream, left, sparse))
        : self().matmul(left, (MatrixView) right);
  }

  /** Overwrites the target, which may overlap the operands, with their product. */
  default void matmulInto(MatrixView target, MatrixOperand left, MatrixView right) {
    matmulInto(target, left, right, 1, 0);
  }

  /** Overwrites the target, which may overlap the operands, with their product. */
  default void matmulInto(MatrixView target, MatrixView left, MatrixOperand right) {
    matmulInto(target, left, right, 1, 0);
  }

  /** Computes {@code target = alpha * (left x right) + beta * target}. When beta is 0 the target is not read. */
  default void matmulInto(MatrixView target, MatrixOperand left, MatrixView right, double alpha, double beta) {
    requireNonNull(target, "target");
    Checks.operands(left, right);
    if (left instanceof SparseView sparse) {
      self().run(stream -> Native.sparseMatmulInto(stream, target, sparse, right, scaledBy(alpha, beta)));
    } else {
      self().matmulInto(target, (MatrixView) left, right, alpha, beta);
    }
  }

  /** Computes {@code target = alpha * (left x right) + beta * target}. When beta is 0 the target is not read. */
  default void matmulInto(MatrixView target, MatrixView left, MatrixOperand right, double alpha, double beta) {
    requireNonNull(target, "target");
    Checks.operands(left, right);
    if (right instanceof SparseView sparse) {
      self().run(stream -> Native.matmulBySparseInto(stream, target, left, sparse, scaledBy(alpha, beta)));
    } else {
      self().matmulInto(target, left, (MatrixView) right, alpha, beta);
    }
  }

  /**
   * Returns {@code left x right} at the pattern's entries alone, as a column in their order. The pattern's values are
   * not used.
   */
  default Matrix sampledMatmul(SparseView pattern, MatrixView left, MatrixView right) {
    requireNonNull(pattern, "pattern");
    Checks.operands(left, right);
    return self().ownMatrix(stream -> Native.sampledMatmul(stream, pattern, left, right));
  }

  private SparseMatrix uploaded(long rows, long columns, int[] rowIndices, int[] columnIndices, HostArray values) {
    HostArray i = HostArray.of(requireNonNull(rowIndices, "rowIndices"));
    HostArray j = HostArray.of(requireNonNull(columnIndices, "columnIndices"));
    try (Scope nested = self().scope()) {
      return sparseMatrix(rows, columns, nested.buffer(i), nested.buffer(j), nested.buffer(values));
    }
  }

  private SparseMatrix ownSparse(Function<DeviceStream, Long> create) {
    return SparseMatrix.adopt(self(), self().call(create));
  }

  private static MatrixView asMatrix(Scope nested, DeviceArray array) {
    return array instanceof MatrixView matrix ? matrix : nested.reshape(array, array.size(), 1);
  }

  private static Structs.MatmulOptions scaledBy(double alpha, double beta) {
    return new Structs.MatmulOptions(alpha, beta, ProductPrecision.FULL.code);
  }

  private Scope self() {
    return (Scope) this;
  }
}
