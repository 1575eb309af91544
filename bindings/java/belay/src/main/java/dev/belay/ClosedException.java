package dev.belay;

/** An object was used after it, its scope or its context was closed. */
public final class ClosedException extends BelayException {
  private static final long serialVersionUID = 1L;

  ClosedException(String message) {
    super(message);
  }
}
