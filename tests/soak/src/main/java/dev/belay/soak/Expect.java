package dev.belay.soak;

import dev.belay.Match;
import dev.belay.reference.Plain;
import java.util.List;
import java.util.stream.IntStream;

/** Comparisons that throw {@link WrongResultException}. A NaN never agrees. */
final class Expect {
  /** Far above rounding at the soak's sizes, and far below the effect of one wrong element. */
  private static final double TOLERANCE = 2e-4;

  private static final double SCORE_TOLERANCE = 1e-6;

  private Expect() {}

  static void exactly(String what, double[] actual, double[] expected) {
    within(0, what, actual, expected);
  }

  static void exactly(String what, float[] actual, double[] expected) {
    within(0, what, Plain.widen(actual), expected);
  }

  static void exactly(String what, int[] actual, int[] expected) {
    exactly(what, IntStream.of(actual).asDoubleStream().toArray(), IntStream.of(expected).asDoubleStream().toArray());
  }

  static void nearly(String what, float[] actual, double[] expected) {
    within(TOLERANCE, what, Plain.widen(actual), expected);
  }

  static void matches(String what, List<Match> actual, List<Match> expected) {
    if (actual.size() != expected.size()
        || !IntStream.range(0, actual.size()).allMatch(i -> agree(actual.get(i), expected.get(i)))) {
      throw new WrongResultException(what + " is " + actual + ", not " + expected);
    }
  }

  private static boolean agree(Match a, Match b) {
    return a.left() == b.left() && a.right() == b.right() && Math.abs(a.score() - b.score()) <= SCORE_TOLERANCE;
  }

  private static void within(double tolerance, String what, double[] actual, double[] expected) {
    if (actual.length != expected.length) {
      throw new WrongResultException(what + " has " + actual.length + " elements, not " + expected.length);
    }
    for (int i = 0; i < expected.length; i++) {
      if (!(Math.abs(actual[i] - expected[i]) <= tolerance * (1 + Math.abs(expected[i])))) {
        throw new WrongResultException("element " + i + " of " + what + " is " + actual[i] + ", not " + expected[i]);
      }
    }
  }
}
