package dev.belay.benchmarks.harness;

import java.util.Arrays;

/** The statistic behind every reported figure. */
public final class Median {
  private Median() {}

  /** Returns the median of one or more samples. */
  public static double of(double... samples) {
    double[] sorted = Arrays.stream(samples).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
