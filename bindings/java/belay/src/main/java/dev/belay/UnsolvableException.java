package dev.belay;

/**
 * A solver's matrix is singular, not positive definite, rank-deficient or not finite, or its result would not be
 * finite. The message says which, and names the item of a batch and the column.
 */
public final class UnsolvableException extends BelayException {
  private static final long serialVersionUID = 1L;

  UnsolvableException(String message) {
    super(message);
  }
}
