package dev.belay.benchmarks.harness;

import java.util.Optional;
import java.util.OptionalDouble;

/**
 * A speed to reach.
 *
 * @param value a multiple of the baseline's speed if relative, else a figure in the row's unit
 * @param relative which of the two it is
 */
public record Target(double value, boolean relative) {
  /** At least this many times as fast as the baseline. */
  public static Target speedUp(double times) {
    return new Target(times, true);
  }

  /** At least this rate, or at most this time, in the row's unit. */
  public static Target absolute(double value) {
    return new Target(value, false);
  }

  /** Returns whether the target is met, or nothing if a speed that it needs is missing. */
  Optional<Boolean> isMet(Unit unit, OptionalDouble speed, OptionalDouble baselineSpeed) {
    if (speed.isEmpty() || (relative && baselineSpeed.isEmpty())) {
      return Optional.empty();
    }
    double needed = relative ? value * baselineSpeed.getAsDouble() : unit.toSpeed(value);
    return Optional.of(speed.getAsDouble() >= needed);
  }

  String format(Unit unit) {
    return relative ? Unit.number(value) + "x" : unit.format(value);
  }
}
