package dev.belay;

import java.time.Duration;
import java.util.Objects;

/**
 * A point in a stream's queue of work, for waiting and timing; see {@link Scope#mark}. Correct results never need one.
 */
public final class Event extends DeviceObject implements Resource {
  Event(Handle handle) {
    super(handle);
  }

  /** Returns whether the work before this event is done. */
  public boolean isDone() {
    return Native.eventIsDone(this);
  }

  /** Waits for the work before this event. */
  public void await() {
    Native.eventWait(this);
  }

  /** Waits for both events, and returns the time from {@code start} to this one by the device's clock. */
  public Duration since(Event start) {
    return Duration.ofNanos(Native.eventGetElapsed(Objects.requireNonNull(start, "start"), this));
  }

  @Override
  public void close() {
    handle.cleanup.run();
  }
}
