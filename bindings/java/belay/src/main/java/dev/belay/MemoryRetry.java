package dev.belay;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Makes native calls that allocate. If memory runs out, it frees what was dropped unclosed, in any context, and calls
 * again: device memory is invisible to the collector, which may have had no reason to run.
 *
 * <p>So a call must have changed nothing when it fails, as one C function has not. Whatever follows a change of state
 * and can itself run out of memory stays outside, or the change would be made twice.
 *
 * <p>Other threads could take all that was freed before the failed call is made again. So their new calls give way
 * until it returns, or has had time to allocate; and it is repeated while collections go on freeing something.
 */
final class MemoryRetry {
  /** Ends a call that can never fit, while other threads keep dropping objects. */
  private static final int MAX_RETRIES = 8;

  /** How long after a collection other calls give way at most, since a repeated call may go on to compute for long. */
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
