package dev.belay;

import java.util.List;
import java.util.concurrent.CancellationException;

/**
 * A long-running match, whose results are taken a batch at a time. Make it with {@link Scope#join} or
 * {@link Scope#joinWithin}.
 *
 * <pre>{@code
 * try (Join join = scope.join(left, right, query)) {
 *   while (!join.isDone()) {
 *     store(join.nextBatch());
 *   }
 * }
 * }</pre>
 *
 * <p>The batches, concatenated, are what {@link Scope#match} or {@link Scope#matchWithin} would return. A join advances
 * only during a call of {@link #nextBatch}, and stays usable if its string sets are closed.
 */
public final class Join extends DeviceObject implements Resource {
  private final Object batchLock = new Object();
  private volatile boolean cancelled;

  /**
   * A batch that the native join has moved past, and that Java has not copied yet. It stays here if the heap has no
   * room for it, so that the next call gives it instead of skipping it. Written only while holding {@link #batchLock}.
   */
  private volatile Handle pendingBatch;

  Join(Handle handle) {
    super(handle);
  }

  /** Returns whether the last batch has been taken. A join that was cancelled before then never becomes done. */
  public boolean isDone() {
    Structs.JoinProgress progress = Native.joinGetProgress(this);
    return progress.stringsDone() == progress.strings() && pendingBatch == null;
  }

  /**
   * Works for about a tenth of a second, and returns all the matches of the next few left strings, as an unmodifiable
   * list. A batch may be empty before the join is done, and is always empty afterwards. A call that fails loses
   * nothing: the next one tries the same strings.
   *
   * @throws CancellationException if the join is cancelled, or this thread is interrupted. The interrupt flag stays
   *     set, and the join can continue once it is cleared.
   * @throws LimitException if the batches together exceed the query's {@link MatchQuery#withMaxMatches limit}
   */
  public List<Match> nextBatch() {
    synchronized (batchLock) {
      if (cancelled) {
        throw new CancellationException("the join was cancelled");
      }
      Checks.notInterrupted();
      // Only this step is retried, because only it leaves the join where it was when it fails.
      if (pendingBatch == null) {
        long list = MemoryRetry.call(() -> Native.joinNext(this));
        pendingBatch = new Handle(context(), list, Native::matchListDestroy);
      }
      MatchList batch = new MatchList(Native.matchListRead(pendingBatch.id));
      pendingBatch.cleanup.run();
      pendingBatch = null;
      return batch;
    }
  }

  /** Returns the fraction of the left strings that are done, from 0 to 1. It does not wait for a batch in progress. */
  public double progress() {
    Structs.JoinProgress progress = Native.joinGetProgress(this);
    return progress.strings() == 0 ? 1 : (double) progress.stringsDone() / progress.strings();
  }

  /** Returns the number of matches in the batches so far. It does not wait for a batch in progress. */
  public long matchCount() {
    return Native.joinGetProgress(this).matches();
  }

  /**
   * Makes every later {@link #nextBatch} throw a {@link CancellationException}. A batch in progress on another thread
   * is still delivered, and is not waited for.
   */
  public void cancel() {
    cancelled = true;
  }

  @Override
  public void close() {
    handle.cleanup.run();
  }
}
