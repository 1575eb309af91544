package dev.belay;

/** Objects of different contexts were used in one call. */
public final class WrongContextException extends BelayException {
  private static final long serialVersionUID = 1L;

  WrongContextException(String message) {
    super(message);
  }
}
