package dev.belay;

/**
 * Calls that were {@linkplain RecordingOperations#record recorded} once, to be
 * {@linkplain RecordingOperations#replay replayed} many times. It keeps everything that they use alive, even objects
 * that are closed, and any thread may replay it.
 */
public final class Recording extends DeviceObject implements Resource {
  /**
   * After n replays, a recorded call that was given {@code seed} draws the same random numbers as a call with
   * {@code seed + n * SEED_STEP}.
   */
  public static final long SEED_STEP = 0x9E3779B97F4A7C15L;

  Recording(Handle handle) {
    super(handle);
  }

  /** Closes this handle. Queued replays still run. */
  @Override
  public void close() {
    handle.cleanup.run();
  }
}
