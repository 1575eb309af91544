package dev.belay;

/** Shapes or element counts do not fit each other. */
public final class ShapeException extends BelayException {
  private static final long serialVersionUID = 1L;

  ShapeException(String message) {
    super(message);
  }
}
