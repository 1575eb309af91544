package dev.belay.benchmarks.kernels;

import java.util.DoubleSummaryStatistics;

/** The ratios of several jobs' times to their baselines' times. */
public final class Slowdowns {
  private final DoubleSummaryStatistics logarithms = new DoubleSummaryStatistics();

  Slowdowns() {}

  void add(double times) {
    logarithms.accept(Math.log(times));
  }

  /** Returns 1 / the geometric mean of the ratios. */
  public double meanSpeed() {
    return Math.exp(-logarithms.getAverage());
  }

  /** Returns 1 / the largest ratio. */
  public double worstSpeed() {
    return Math.exp(-logarithms.getMax());
  }
}
