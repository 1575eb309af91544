package dev.belay;

/** Element types do not fit each other or the operation. */
public final class ElementTypeException extends BelayException {
  private static final long serialVersionUID = 1L;

  ElementTypeException(String message) {
    super(message);
  }
}
