package dev.belay;

/** A context's use of memory at one moment. */
public final class MemoryStats {
  private final Structs.MemoryStats stats;

  MemoryStats(Structs.MemoryStats stats) {
    this.stats = stats;
  }

  /** Returns the device memory of live objects and temporaries. */
  public long usedBytes() {
    return stats.usedBytes();
  }

  /** Returns the highest value of {@link #usedBytes} so far. */
  public long peakUsedBytes() {
    return stats.peakUsedBytes();
  }

  /** Returns the device memory that was freed and is kept for reuse. */
  public long pooledBytes() {
    return stats.pooledBytes();
  }

  /** Returns the page-locked host memory held for transfers. */
  public long stagingBytes() {
    return stats.stagingBytes();
  }

  /** Returns the limit on {@link #usedBytes}. */
  public long limitBytes() {
    return stats.limitBytes();
  }

  /** Returns how many allocations make up {@link #usedBytes}. */
  public long allocations() {
    return stats.allocations();
  }

  @Override
  public String toString() {
    return "%d of %d bytes used in %d allocations (peak %d), %d pooled, %d staging"
        .formatted(usedBytes(), limitBytes(), allocations(), peakUsedBytes(), pooledBytes(), stagingBytes());
  }
}
