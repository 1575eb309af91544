package dev.belay.benchmarks.harness;

import java.util.Optional;

/** A row's baseline and targets on one kind of device. */
record Comparison(Optional<Baseline> baseline, Optional<Target> required, Optional<Target> goal) {
  static final Comparison NONE = new Comparison(Optional.empty(), Optional.empty(), Optional.empty());

  static Comparison of(Optional<Baseline> baseline, Target required, Target goal) {
    return new Comparison(baseline, Optional.of(required), Optional.of(goal));
  }
}
