package dev.belay;

/** Limits and settings for a {@link Context}. Immutable. */
public final class ContextOptions {
  private static final ContextOptions DEFAULTS = new ContextOptions(0, 0, false);

  final long memoryLimitBytes;
  final int cpuThreads;
  private final boolean hasAllocationSites;

  private ContextOptions(long memoryLimitBytes, int cpuThreads, boolean hasAllocationSites) {
    this.memoryLimitBytes = memoryLimitBytes;
    this.cpuThreads = cpuThreads;
    this.hasAllocationSites = hasAllocationSites;
  }

  /** Returns options that allow all of a GPU's memory or three quarters of the host's, and all of the host's cores. */
  public static ContextOptions defaults() {
    return DEFAULTS;
  }

  /** Returns a copy that caps the device memory of live objects and temporaries. */
  public ContextOptions withMemoryLimitBytes(long bytes) {
    return new ContextOptions(Checks.positive(bytes, "the memory limit"), cpuThreads, hasAllocationSites);
  }

  /** Returns a copy that caps the threads that share one call's host work, the calling thread included. */
  public ContextOptions withCpuThreads(int threads) {
    return new ContextOptions(memoryLimitBytes, (int) Checks.positive(threads, "the thread count"), hasAllocationSites);
  }

  /**
   * Returns a copy that records which line made each allocation, so that a {@link MemoryExhaustedException} names the
   * lines that hold the memory. Each allocation then walks the stack. {@code -Dbelay.allocationSites=true} does the
   * same for every context.
   */
  public ContextOptions withAllocationSites() {
    return new ContextOptions(memoryLimitBytes, cpuThreads, true);
  }

  boolean hasAllocationSites() {
    return hasAllocationSites || Boolean.getBoolean("belay.allocationSites");
  }
}
