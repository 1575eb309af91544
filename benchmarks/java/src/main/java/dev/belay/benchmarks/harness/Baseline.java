package dev.belay.benchmarks.harness;

/** What a row is compared with: an {@link ExternalBaseline} in another program, or a measurement in this one. */
public interface Baseline {
  /** Returns a baseline that is measured as Belay is, such as Belay itself with another setting. */
  static Baseline inProcess(String label, Measurement measurement) {
    return new Baseline() {
      @Override
      public String label() {
        return label;
      }

      @Override
      public Measurement in(Unit unit) {
        return measurement;
      }
    };
  }

  /** Returns a baseline that is measured once for several rows, all of them in this unit. */
  static Baseline shared(Baseline baseline, Unit unit) {
    return inProcess(baseline.label(), new Shared<>(baseline.in(unit)::speed).figure(Double::doubleValue));
  }

  /** Returns a baseline with the speed of the faster of two. It is skipped if either is. */
  static Baseline faster(String label, Baseline first, Baseline second, Unit unit) {
    return inProcess(label, settings -> Math.max(first.in(unit).speed(settings), second.in(unit).speed(settings)));
  }

  /** Returns what the report calls it. */
  String label();

  /** Returns its measurement, for a row that is shown in this unit. */
  Measurement in(Unit unit);
}
