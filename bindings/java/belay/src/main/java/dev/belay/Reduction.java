package dev.belay;

/** The values of {@code belay_reduction}. */
enum Reduction {
  SUM(1),
  MEAN(2),
  MIN(3),
  MAX(4),
  ARG_MIN(5),
  ARG_MAX(6),
  COUNT_NON_FINITE(7),
  NORM(8);

  final int code;

  Reduction(int code) {
    this.code = code;
  }
}
