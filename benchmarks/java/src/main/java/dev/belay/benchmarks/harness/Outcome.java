package dev.belay.benchmarks.harness;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A row, once measured. */
public final class Outcome {
  static final List<String> COLUMNS =
      List.of("id", "workload", "Belay", "baseline", "baseline is", "speed-up", "required", "goal");

  private final Row row;
  private final Comparison comparison;
  private final Reading belay;
  private final Reading baseline;

  Outcome(Row row, Comparison comparison, Reading belay, Reading baseline) {
    this.row = row;
    this.comparison = comparison;
    this.belay = belay;
    this.baseline = baseline;
  }

  /** Returns whether either side gave a wrong result or an error. */
  public boolean failed() {
    return belay.failed() || baseline.failed();
  }

  /** One for each of {@link #COLUMNS}. */
  List<String> cells() {
    return List.of(
        row.id(),
        row.name(),
        belay.format(row.unit()),
        baseline.format(row.unit()),
        comparison.baseline().map(Baseline::label).orElse(""),
        speedUp(),
        comparison.required().map(target -> judge(target, "MISSED")).orElse(""),
        comparison.goal().map(target -> judge(target, "not yet")).orElse(""));
  }

  Stream<String> notes() {
    return Stream.concat(
        belay.problem().map(problem -> row.name() + " " + problem).stream(),
        baseline.problem().map(problem -> row.name() + "'s baseline " + problem).stream());
  }

  private String speedUp() {
    if (belay.speed().isEmpty() || baseline.speed().isEmpty()) {
      return "";
    }
    return String.format(Locale.ROOT, "%.3fx", belay.speed().getAsDouble() / baseline.speed().getAsDouble());
  }

  private String judge(Target target, String shortfall) {
    Optional<Boolean> met = target.isMet(row.unit(), belay.speed(), baseline.speed());
    return target.format(row.unit()) + ": " + met.map(yes -> yes ? "met" : shortfall).orElse("unknown");
  }
}
