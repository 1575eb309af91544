package dev.belay.soak;

import dev.belay.Context;
import dev.belay.MemoryStats;
import java.util.ArrayList;
import java.util.List;

/** The memory that a context and its process hold while at rest. */
record Footprint(List<Figure> figures) {
  private static final long KIB = 1024;
  private static final long MIB = 1024 * KIB;

  /** For the JIT compiler's code and working memory, and for the parts of libraries that rare shapes bring in. */
  private static final long NATIVE_ALLOWANCE = 48 * MIB;

  /** For tables that keep the size of their fullest moment. */
  private static final long HEAP_ALLOWANCE = 4 * MIB;

  private static final int QUIET_POLLS = 10;
  private static final long POLL_MILLIS = 100;

  /** A measurement, and by how much it may rise without counting as growth. */
  record Figure(String name, long value, long allowance) {}

  /** No other thread may be using the context. */
  static Footprint of(Context context) throws InterruptedException {
    awaitCleaner(context);
    context.trim();
    MemoryStats stats = context.memoryStats();
    return new Footprint(
        List.of(
            new Figure("device allocations", stats.allocations(), 0),
            new Figure("device bytes", stats.usedBytes() + stats.pooledBytes(), 0),
            new Figure("outside the heap, KiB", Jvm.bytesOutsideHeap() / KIB, NATIVE_ALLOWANCE / KIB),
            new Figure("live Java heap, KiB", Jvm.liveHeapBytes() / KIB, HEAP_ALLOWANCE / KIB)));
  }

  /** Returns the names of the figures that have risen by more than their allowance. */
  List<String> growthSince(Footprint earlier) {
    List<String> names = new ArrayList<>();
    for (int i = 0; i < figures.size(); i++) {
      Figure figure = figures.get(i);
      if (figure.value - earlier.figures.get(i).value > figure.allowance) {
        names.add(figure.name);
      }
    }
    return names;
  }

  /** What was dropped is freed on the cleaner's thread, which cannot be joined: so wait until nothing more goes. */
  private static void awaitCleaner(Context context) throws InterruptedException {
    long allocations = Long.MAX_VALUE;
    for (int quiet = 0; quiet < QUIET_POLLS && allocations > 0; quiet++) {
      System.gc();
      Thread.sleep(POLL_MILLIS);
      context.await();
      long now = context.memoryStats().allocations();
      if (now < allocations) {
        quiet = 0;
      }
      allocations = now;
    }
  }
}
