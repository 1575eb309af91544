package dev.belay;

/**
 * A size is beyond a documented limit, or overflows. If a compiler or the PTX parser finds that a limit is exceeded,
 * the error is a {@link CompileException} instead. If a file that is being loaded exceeds one, it is a
 * {@link FileFormatException}.
 */
public final class LimitException extends BelayException {
  private static final long serialVersionUID = 1L;

  LimitException(String message) {
    super(message);
  }
}
