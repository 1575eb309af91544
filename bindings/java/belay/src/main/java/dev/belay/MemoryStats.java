package dev.belay;

/** A context's use of memory at one moment. */
public final class MemoryStats {
  /** The members of {@code belay_memory_stats} after its size, in order. */
  private final long[] values;

  MemoryStats(long[] values) {
    this.values = values;
  }

  /** Returns the device memory of live objects and temporaries. */
  public long usedBytes() {
    return values[0];
  }

  /** Returns the most that {@link #usedBytes} has been. */
  public long peakUsedBytes() {
    return values[1];
  }

  /** Returns the device memory that was freed and is kept for reuse. */
  public long pooledBytes() {
    return values[2];
  }

  /** Returns the page-locked host memory held for transfers. */
  public long stagingBytes() {
    return values[3];
  }

  /** Returns the most that {@link #usedBytes} may be. */
  public long limitBytes() {
    return values[4];
  }

  /** Returns how many allocations make up {@link #usedBytes}. */
  public long allocations() {
    return values[5];
  }

  @Override
  public String toString() {
    return "%d of %d bytes used in %d allocations (peak %d), %d pooled, %d staging"
        .formatted(usedBytes(), limitBytes(), allocations(), peakUsedBytes(), pooledBytes(), stagingBytes());
  }
}
