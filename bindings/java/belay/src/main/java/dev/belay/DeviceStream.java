package dev.belay;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;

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
    CompletableFuture<Void> future = new CompletableFuture<>();
    MemoryRetry.run(() -> Native.streamWhenDone(this, failure -> completeElsewhere(future, failure)));
    return future;
  }

  /** Closes the stream. Queued work still runs, and objects made through the stream stay valid. */
  @Override
  public void close() {
    handle.cleanup.run();
  }

  /** One thread serves all the context's futures, and a caller's dependent stage must not hold it up. */
  private static void completeElsewhere(CompletableFuture<Void> future, Throwable failure) {
    Runnable complete = failure == null ? () -> future.complete(null) : () -> future.completeExceptionally(failure);
    try {
      ForkJoinPool.commonPool().execute(complete);
    } catch (RejectedExecutionException | OutOfMemoryError e) {
      complete.run();
    }
  }
}
