package dev.belay;

/** A failure that Belay detected. The message names the operation and the cause. */
public class BelayException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  BelayException(String message) {
    super(message);
  }

  BelayException(String message, Throwable cause) {
    super(message, cause);
  }
}
