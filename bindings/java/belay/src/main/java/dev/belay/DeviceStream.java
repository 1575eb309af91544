package dev.belay;

import java.util.concurrent.CompletableFuture;

/**
 * A queue of work. Work on different streams may overlap wherever it does not conflict; where it does, Belay orders it.
 */
public final class DeviceStream extends DeviceObject implements Resource {
  DeviceStream(Context context, long id) {
    super(new Handle(context, id, Native::streamDestroy));
  }

  /** Waits for the work queued so far. Reading a result needs no such call. */
  public void await() {
    Native.streamWait(this);
  }

  /** As {@link #await}, but returns at once. See {@link Scope#whenDone}. */
  public CompletableFuture<Void> whenDone() {
    Completion completion = new Completion();
    MemoryRetry.run(() -> Native.streamWhenDone(this, completion));
    return completion.future;
  }

  /** Queued work still runs, and objects made through the stream live on. */
  @Override
  public void close() {
    handle.cleanup.run();
  }
}
