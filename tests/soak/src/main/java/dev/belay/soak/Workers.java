package dev.belay.soak;

import dev.belay.cli.Console;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;

/** Threads that work through a workload. They last from one phase to the next, so that their stacks do too. */
final class Workers implements AutoCloseable {
  private static final int PROGRESS_NOTES = 10;

  private final Workload workload;
  private final int threads;
  private final Console console;
  private final ExecutorService pool;
  private long firstOperation;
  private volatile boolean failed;

  Workers(Workload workload, int threads, Console console) {
    this.workload = workload;
    this.threads = threads;
    this.console = console;
    this.pool = Executors.newFixedThreadPool(threads);
  }

  /** Runs the next operations and closes the shared data. Returns false, early, if an operation failed. */
  boolean run(String phase, long operations) throws InterruptedException {
    AtomicLong started = new AtomicLong();
    Callable<Object> worker = Executors.callable(() -> work(phase, started, operations));
    for (Future<Object> each : pool.invokeAll(Collections.nCopies(threads, worker))) {
      try {
        each.get();
      } catch (ExecutionException e) {
        throw new IllegalStateException(e.getCause());
      }
    }
    workload.closeShared();
    firstOperation += operations;
    return !failed;
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }

  private void work(String phase, AtomicLong started, long operations) {
    for (long i = started.getAndIncrement(); i < operations && !failed; i = started.getAndIncrement()) {
      if (i > 0 && i % Math.max(1, operations / PROGRESS_NOTES) == 0) {
        console.note("%s: %d of %d operations", phase, i, operations);
      }
      long operation = firstOperation + i;
      try {
        workload.run(operation);
      } catch (RuntimeException e) {
        failed = true;
        console.error("operation " + operation + " (" + workload.familyOf(operation) + "): " + e);
      }
    }
  }
}
