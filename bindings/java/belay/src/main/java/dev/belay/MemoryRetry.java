package dev.belay;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Makes native calls that allocate. If memory runs out, it frees the unreachable objects that were never closed, in any
 * context, and calls again: device memory is invisible to the garbage collector, which may have had no reason to run.
 *
 * <p>So a call that fails must have changed nothing, which holds for any single C function. A step that follows a
 * change of state and can itself run out of memory must stay outside the call, or the change would be made twice.
 *
 * <p>Other threads could take all that was freed before the failed call is made again. So their new calls wait until it
 * returns, or has had time to allocate; and it is retried while collections keep freeing something.
 */
final class MemoryRetry {
  /** Bounds the retries of a call that can never fit, when other threads keep making garbage. */
  private static final int MAX_RETRIES = 8;

  /** The longest that other calls wait after a collection, since a retried call may then compute for a long time. */
  private static final long HEAD_START_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private static final AtomicInteger CALLS_RETRYING = new AtomicInteger();

  /** Guards all writes to the fields below, and is held during a collection. */
  private static final Object LOCK = new Object();

  private static volatile long collections;
  private static long headStartEnd = System.nanoTime();

  private MemoryRetry() {}

  static <T> T call(Supplier<T> call) {
    if (CALLS_RETRYING.get() > 0) {
      giveWay();
    }
    try {
      return call.get();
    } catch (MemoryExhaustedException first) {
      return retry(call);
    }
  }

  static void run(Runnable call) {
    call(
        () -> {
          call.run();
          return null;
        });
  }

  private static <T> T retry(Supplier<T> call) {
    long collectionsAtFailure = collections;
    CALLS_RETRYING.incrementAndGet();
    try {
      for (int retries = 1; ; retries++) {
        long freed = Cleanup.unreachableCount();
        boolean collected = collectUnlessDoneSince(collectionsAtFailure);
        try {
          return call.get();
        } catch (MemoryExhaustedException again) {
          if (retries == MAX_RETRIES || collected && Cleanup.unreachableCount() == freed) {
            throw again;
          }
          collectionsAtFailure = collections;
        }
      }
    } finally {
      CALLS_RETRYING.decrementAndGet();
      synchronized (LOCK) {
        LOCK.notifyAll();
      }
    }
  }

  /** Threads that fail together share one collection. Returns whether this thread made it. */
  private static boolean collectUnlessDoneSince(long earlierCount) {
    synchronized (LOCK) {
      if (collections != earlierCount) {
        return false;
      }
      System.gc();
      Cleanup.runUnreachable();
      collections++;
      headStartEnd = System.nanoTime() + HEAD_START_NANOS;
      return true;
    }
  }

  private static void giveWay() {
    synchronized (LOCK) {
      long end = headStartEnd;
      try {
        while (CALLS_RETRYING.get() > 0 && end - System.nanoTime() > 0) {
          TimeUnit.NANOSECONDS.timedWait(LOCK, end - System.nanoTime());
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
