package dev.belay;

/** A size is beyond a documented limit, or overflows. */
public final class LimitException extends BelayException {
  private static final long serialVersionUID = 1L;

  LimitException(String message) {
    super(message);
  }
}
