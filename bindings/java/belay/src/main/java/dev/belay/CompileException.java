package dev.belay;

/** Device code did not compile. */
public final class CompileException extends BelayException {
  private static final long serialVersionUID = 1L;

  CompileException(String message) {
    super(message);
  }
}
