package dev.belay.benchmarks.workloads;

import java.util.stream.IntStream;

/** Chooses what to check, where the reference would take far longer over everything than the measurement does. */
final class Sample {
  private Sample() {}

  /** Returns two or more evenly spaced indices below the size, the first and the last among them. */
  static int[] spreadOver(int size, int count) {
    return IntStream.range(0, count).map(i -> (int) (i * (size - 1L) / (count - 1))).toArray();
  }
}
