package dev.belay.benchmarks.harness;

/** One way to find a speed. */
@FunctionalInterface
public interface Measurement {
  /**
   * Returns the work done per second, in the terms of the row's {@link Unit}: operations, bytes, cells or calls.
   *
   * @throws SkippedException if something that it needs is absent
   * @throws Exception if the result is wrong, or the work fails
   */
  double speed(Settings settings) throws Exception;
}
