package dev.belay;

/** The context's limit, or the device's or host's memory, ran out even after freeing what was dropped unclosed. */
public final class MemoryExhaustedException extends BelayException {
  private static final long serialVersionUID = 1L;

  MemoryExhaustedException(String message) {
    super(message);
  }
}
