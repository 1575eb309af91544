package dev.belay;

/** A device, or a library that it needs, is missing or unusable. The message says how to get it. */
public final class UnavailableException extends BelayException {
  private static final long serialVersionUID = 1L;

  UnavailableException(String message) {
    super(message);
  }

  UnavailableException(String message, Throwable cause) {
    super(message, cause);
  }
}
