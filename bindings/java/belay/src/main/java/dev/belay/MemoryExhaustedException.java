package dev.belay;

/**
 * The context's memory limit was reached, or the device or the host ran out of memory, even after freeing the
 * unreachable objects that were never closed.
 */
public final class MemoryExhaustedException extends BelayException {
  private static final long serialVersionUID = 1L;

  MemoryExhaustedException(String message) {
    super(message);
  }
}
