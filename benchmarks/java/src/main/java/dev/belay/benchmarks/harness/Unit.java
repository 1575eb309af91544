package dev.belay.benchmarks.harness;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** How a speed is shown: as a rate, where more is better, or as what a call costs, where less is. */
public enum Unit {
  TERAFLOPS("TFLOP/s", Kind.RATE, 1e12),
  GIGAFLOPS("GFLOP/s", Kind.RATE, 1e9),
  GIGABYTES_PER_SECOND("GB/s", Kind.RATE, 1e9),
  /** Billions of cell updates per second. A pair of strings has as many cells as the product of their lengths. */
  GCUPS("GCUPS", Kind.RATE, 1e9),
  TASKS_PER_SECOND("tasks/s", Kind.RATE, 1),
  QUERIES_PER_SECOND("queries/s", Kind.RATE, 1),
  /** Memory use. Its speed is 1 / bytes, as the speed of a time is 1 / seconds. */
  GIGABYTES("GB", Kind.COST, 1e-9),
  /** A ratio of two times. */
  TIMES("times", Kind.COST, 1),
  SECONDS("s", Kind.COST, 1),
  MILLISECONDS("ms", Kind.COST, 1e3),
  MICROSECONDS("us", Kind.COST, 1e6);

  private enum Kind {
    RATE,
    COST
  }

  private static final MathContext SHOWN_DIGITS = new MathContext(4);

  private final String symbol;
  private final Kind kind;
  private final double scale;

  Unit(String symbol, Kind kind, double scale) {
    this.symbol = symbol;
    this.kind = kind;
    this.scale = scale;
  }

  String symbol() {
    return symbol;
  }

  /** Converts a speed, in work per second, to this unit. */
  double fromSpeed(double speed) {
    return kind == Kind.RATE ? speed / scale : scale / speed;
  }

  double toSpeed(double value) {
    return kind == Kind.RATE ? value * scale : scale / value;
  }

  String format(double value) {
    return number(value) + " " + symbol;
  }

  static String number(double value) {
    BigDecimal rounded = BigDecimal.valueOf(value).round(SHOWN_DIGITS).stripTrailingZeros();
    return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded);
  }
}
