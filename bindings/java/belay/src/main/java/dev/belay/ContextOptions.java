package dev.belay;

/** Limits for a {@link Context}. Immutable. */
public final class ContextOptions {
  private static final ContextOptions DEFAULTS = new ContextOptions(0, 0);

  final long memoryLimitBytes;
  final int cpuThreads;

  private ContextOptions(long memoryLimitBytes, int cpuThreads) {
    this.memoryLimitBytes = memoryLimitBytes;
    this.cpuThreads = cpuThreads;
  }

  /** Returns options that allow all of a GPU's memory or three quarters of the host's, and all of its cores. */
  public static ContextOptions defaults() {
    return DEFAULTS;
  }

  /** Returns a copy that caps the device memory of live objects and temporaries. */
  public ContextOptions withMemoryLimitBytes(long bytes) {
    return new ContextOptions(Checks.positive(bytes, "the memory limit"), cpuThreads);
  }

  /** Returns a copy that caps the threads that share one call's host work, the calling thread included. */
  public ContextOptions withCpuThreads(int threads) {
    return new ContextOptions(memoryLimitBytes, (int) Checks.positive(threads, "the thread count"));
  }
}
