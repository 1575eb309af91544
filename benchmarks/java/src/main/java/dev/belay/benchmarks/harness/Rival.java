package dev.belay.benchmarks.harness;

/** What a row's speed is set against: a {@link Baseline} in another program, or a measurement in this one. */
public interface Rival {
  /** Returns a rival that is measured as Belay is, such as Belay itself with another setting. */
  static Rival inProcess(String label, Measurement measurement) {
    return new Rival() {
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

  /** Returns a rival that is measured once for several rows, all of them in this unit. */
  static Rival shared(Rival rival, Unit unit) {
    return inProcess(rival.label(), new Shared<>(rival.in(unit)::speed).figure(Double::doubleValue));
  }

  /** Returns what the report calls it. */
  String label();

  /** Returns its measurement, for a row that is shown in this unit. */
  Measurement in(Unit unit);
}
