package dev.belay.benchmarks.harness;

import java.util.Optional;
import java.util.OptionalDouble;

/** A speed, or why there is none. */
record Reading(OptionalDouble speed, Optional<String> problem, boolean failed) {
  /** There was nothing to measure. */
  static final Reading NONE = new Reading(OptionalDouble.empty(), Optional.empty(), false);

  /** Keeps a failure as a value, so that one broken workload does not cost the figures of the others. */
  static Reading take(Measurement measurement, Settings settings) {
    try {
      return new Reading(OptionalDouble.of(measurement.speed(settings)), Optional.empty(), false);
    } catch (SkippedException e) {
      return skipped(e.getMessage());
    } catch (Exception e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      return new Reading(OptionalDouble.empty(), Optional.of("failed: " + e), true);
    }
  }

  static Reading skipped(String reason) {
    return new Reading(OptionalDouble.empty(), Optional.of("skipped: " + reason), false);
  }

  String format(Unit unit) {
    if (speed.isPresent()) {
      return unit.format(unit.fromSpeed(speed.getAsDouble()));
    }
    return failed ? "FAILED" : problem.map(reason -> "skipped").orElse("");
  }
}
