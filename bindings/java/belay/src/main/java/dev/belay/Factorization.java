package dev.belay;

/** How {@link Scope#solve} factors the coefficients. */
public enum Factorization {
  /** With partial pivoting, for any square matrix. */
  LU(Constants.FACTORIZATION_LU),
  /** For a symmetric positive definite matrix, in half the work. Only its lower triangle is read. */
  CHOLESKY(Constants.FACTORIZATION_CHOLESKY);

  final int code;

  Factorization(int code) {
    this.code = code;
  }
}
