package dev.belay.benchmarks.harness;

import java.time.Duration;

/**
 * How long to measure. Belay and its baseline get the same schedule, since a GPU slows down under sustained load.
 *
 * @param warmups iterations that are not counted
 * @param iterations iterations whose median is reported
 * @param iterationTime how long each iteration repeats its call
 * @param launches processes whose median is reported, where a whole process is what is timed
 * @param forks whether each workload gets a new JVM
 */
public record Effort(int warmups, int iterations, Duration iterationTime, int launches, boolean forks) {
  /** Shares one JVM: starting another, and CUDA in it, takes as long as measuring, and the timed work is native. */
  public static final Effort QUICK = new Effort(3, 5, Duration.ofMillis(150), 3, false);

  /** Long enough for a GPU's clock to settle. */
  public static final Effort THOROUGH = new Effort(3, 9, Duration.ofSeconds(1), 9, true);

  /** Returns the length of all the warm-up's iterations. */
  public Duration warmUpTime() {
    return iterationTime.multipliedBy(warmups);
  }

  /** Returns the length of all the counted iterations. */
  public Duration measuringTime() {
    return iterationTime.multipliedBy(iterations);
  }
}
