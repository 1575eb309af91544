package dev.belay.benchmarks.harness;

import dev.belay.Device;
import java.util.Locale;
import java.util.Optional;

/** One line of the closing table: what is measured, and what it is compared with. Immutable. */
public final class Row {
  private final String id;
  private final String name;
  private final String description;
  private final Unit unit;
  private final Optional<Measurement> belay;

  // Empty where the row does not run.
  private final Optional<Comparison> onGpu;
  private final Optional<Comparison> onCpu;

  private Row(
      String id,
      String name,
      String description,
      Unit unit,
      Optional<Measurement> belay,
      Optional<Comparison> onGpu,
      Optional<Comparison> onCpu) {
    this.id = id;
    this.name = name;
    this.description = description;
    this.unit = unit;
    this.belay = belay;
    this.onGpu = onGpu;
    this.onCpu = onCpu;
  }

  /** Returns a row with no baseline and no target. The variants of one workload share its id. */
  public static Row workload(String id, String name, String description, Unit unit, Measurement belay) {
    Optional<Comparison> none = Optional.of(Comparison.NONE);
    return new Row(id, name, description, unit, Optional.of(belay), none, none);
  }

  /** Returns a row that shows a limit of the GPU itself, measured by the native baseline of that name. */
  public static Row ceiling(String name, String description, Unit unit) {
    Comparison alone =
        new Comparison(Optional.of(ExternalBaseline.cuda(name, "raw CUDA")), Optional.empty(), Optional.empty());
    return new Row("ceiling", name, description, unit, Optional.empty(), Optional.of(alone), Optional.empty());
  }

  /** Returns a copy that has a baseline and targets on a GPU. */
  public Row onGpu(Baseline baseline, Target required, Target goal) {
    return with(Optional.of(Comparison.of(Optional.of(baseline), required, goal)), onCpu);
  }

  /** Returns a copy that has absolute targets on a GPU. */
  public Row onGpu(Target required, Target goal) {
    return with(Optional.of(Comparison.of(Optional.empty(), required, goal)), onCpu);
  }

  /** Returns a copy that has an absolute requirement on a GPU, and no goal. */
  public Row requiringOnGpu(Target required) {
    return with(Optional.of(new Comparison(Optional.empty(), Optional.of(required), Optional.empty())), onCpu);
  }

  /** Returns a copy with a baseline and a required figure on a GPU, and no goal. */
  public Row requiringOnGpu(Baseline baseline, Target required) {
    return with(Optional.of(new Comparison(Optional.of(baseline), Optional.of(required), Optional.empty())), onCpu);
  }

  /** Returns a copy that has a baseline and a goal on a GPU, and no requirement. */
  public Row aimingOnGpu(Baseline baseline, Target goal) {
    return with(Optional.of(new Comparison(Optional.of(baseline), Optional.empty(), Optional.of(goal))), onCpu);
  }

  /** Returns a copy that has a baseline and targets on the CPU. */
  public Row onCpu(Baseline baseline, Target required, Target goal) {
    return with(onGpu, Optional.of(Comparison.of(Optional.of(baseline), required, goal)));
  }

  /** Returns a copy that is left out on the CPU. */
  public Row gpuOnly() {
    return with(onGpu, Optional.empty());
  }

  /** Returns a copy that is left out on a GPU. */
  public Row cpuOnly() {
    return with(Optional.empty(), onCpu);
  }

  /** Returns the short id, such as M1. */
  public String id() {
    return id;
  }

  /** Returns the name, which no other row has. */
  public String name() {
    return name;
  }

  /** Returns a few words on what is timed. */
  public String description() {
    return description;
  }

  /** Returns whether the word is the id, the name, or the name up to a hyphen, in either case. */
  public boolean answersTo(String word) {
    return id.equalsIgnoreCase(word) || (name + "-").startsWith(word.toLowerCase(Locale.ROOT) + "-");
  }

  /** Returns whether there is anything to measure on the device. */
  public boolean appliesTo(Device device) {
    return comparisonOn(device).isPresent();
  }

  /** Measures Belay and then its baseline, so that both meet the device in much the same state. */
  public Outcome run(Settings settings) {
    Comparison comparison = comparisonOn(settings.device()).orElseThrow();
    Reading own = belay.map(measurement -> Reading.take(measurement, settings)).orElse(Reading.NONE);
    Reading theirs = comparison.baseline().map(other -> read(other, settings)).orElse(Reading.NONE);
    return new Outcome(this, comparison, own, theirs);
  }

  Unit unit() {
    return unit;
  }

  private Reading read(Baseline baseline, Settings settings) {
    return settings.withBaselines() ? Reading.take(baseline.in(unit), settings) : Reading.skipped("on request");
  }

  private Row with(Optional<Comparison> gpu, Optional<Comparison> cpu) {
    return new Row(id, name, description, unit, belay, gpu, cpu);
  }

  private Optional<Comparison> comparisonOn(Device device) {
    return device.isGpu() ? onGpu : onCpu;
  }
}
