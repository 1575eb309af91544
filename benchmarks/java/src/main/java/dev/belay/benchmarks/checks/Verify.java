package dev.belay.benchmarks.checks;

import java.util.function.Supplier;

/** The checks that fail a run. */
public final class Verify {
  private Verify() {}

  /** A timed method computed the wrong thing, so its speed means nothing. */
  public static final class WrongResultException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    WrongResultException(String message) {
      super(message);
    }

    @Override
    public String toString() {
      return "wrong result: " + getMessage();
    }
  }

  /** Throws unless the result is right. */
  public static void that(boolean right, Supplier<String> otherwise) {
    if (!right) {
      throw new WrongResultException(otherwise.get());
    }
  }

  /** Throws unless one element is within an absolute tolerance. A NaN never is. */
  public static void close(String what, int index, double actual, double expected, double tolerance) {
    if (!(Math.abs(actual - expected) <= tolerance)) {
      throw new WrongResultException(
          "%s[%d] is %s, not within %.2g of %s".formatted(what, index, actual, tolerance, expected));
    }
  }
}
