package dev.belay;

/**
 * A size is beyond a documented limit, or overflows. A limit that a compiler or the PTX parser finds gives a {@link
 * CompileException} instead, and one that a file being loaded passes a {@link FileFormatException}.
 */
public final class LimitException extends BelayException {
  private static final long serialVersionUID = 1L;

  LimitException(String message) {
    super(message);
  }
}
