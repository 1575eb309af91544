package dev.belay;

import static java.util.Objects.requireNonNull;

/**
 * The part of a {@link Scope} that solves linear systems and decomposes matrices, for f32 and f64. The arithmetic is in
 * f64, and each result has the operands' type.
 *
 * <p>Each method waits until it knows that it has succeeded. It throws {@link UnsolvableException} if an operand holds
 * a NaN or an infinity, or if a result would. In a replay, the next wait reports any such failure as a
 * {@link KernelFaultException}. On a GPU these methods need cuSOLVER, except for systems of up to 128 equations, or 512
 * in a batch.
 */
public sealed interface SolverOperations permits Scope {
  /**
   * Returns the X for which {@code coefficients * X = rightSides}, by {@link Factorization#LU}. Each column of
   * {@code rightSides} is the right-hand side of one system.
   *
   * @throws UnsolvableException if the coefficients are singular to the precision of their type
   */
  default Matrix solve(MatrixView coefficients, MatrixView rightSides) {
    return solve(coefficients, rightSides, Factorization.LU);
  }

  /**
   * As {@link #solve(MatrixView, MatrixView)}, by that factorization.
   *
   * @throws UnsolvableException also if Cholesky finds that the coefficients are not positive definite
   */
  default Matrix solve(MatrixView coefficients, MatrixView rightSides, Factorization factorization) {
    requireSystem(coefficients, rightSides);
    int code = requireNonNull(factorization, "factorization").code;
    return self().ownMatrix(stream -> Native.solve(stream, coefficients, rightSides, code));
  }

  /**
   * Solves item by item, and returns the solutions stacked. An operand with one item is used for every item of the
   * other. An item's result does not depend on the other items.
   *
   * @throws UnsolvableException naming the first item that is singular
   */
  default Matrix solve(MatrixBatch coefficients, MatrixBatch rightSides) {
    return solve(coefficients, rightSides, Factorization.LU);
  }

  /** As {@link #solve(MatrixBatch, MatrixBatch)}, by that factorization. */
  default Matrix solve(MatrixBatch coefficients, MatrixBatch rightSides, Factorization factorization) {
    requireSystem(coefficients, rightSides);
    int code = requireNonNull(factorization, "factorization").code;
    return self().ownMatrix(stream -> Native.solveBatch(stream, coefficients, rightSides, code));
  }

  /**
   * Returns the X that minimises the Euclidean norm of each column of {@code coefficients * X - rightSides}. With fewer
   * rows than columns in the coefficients, it is the exact solution of minimum norm.
   *
   * @throws UnsolvableException if the coefficients do not have full rank
   */
  default Matrix leastSquares(MatrixView coefficients, MatrixView rightSides) {
    requireSystem(coefficients, rightSides);
    return self().ownMatrix(stream -> Native.leastSquares(stream, coefficients, rightSides));
  }

  /** Returns the eigenvalues and eigenvectors of a symmetric matrix. Only its lower triangle is read. */
  default Eigensystem eigenSymmetric(MatrixView matrix) {
    requireNonNull(matrix, "matrix");
    Structs.Eigensystem ids = self().call(stream -> Native.eigenSymmetric(stream, matrix));
    Matrix[] parts = self().adoptMatrices(ids.values(), ids.vectors());
    return new Eigensystem(parts[0], parts[1]);
  }

  /** Returns the thin singular value decomposition of a matrix of any shape and rank. */
  default Svd svd(MatrixView matrix) {
    requireNonNull(matrix, "matrix");
    Structs.SvdFactors ids = self().call(stream -> Native.svd(stream, matrix));
    Matrix[] parts = self().adoptMatrices(ids.u(), ids.singularValues(), ids.vt());
    return new Svd(parts[0], parts[1], parts[2]);
  }

  private static void requireSystem(Object coefficients, Object rightSides) {
    requireNonNull(coefficients, "coefficients");
    requireNonNull(rightSides, "rightSides");
  }

  private Scope self() {
    return (Scope) this;
  }
}
