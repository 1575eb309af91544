package dev.belay.apps.evolve;

import java.math.BigDecimal;
import java.math.MathContext;

/**
 * A network's mean squared errors, in the units of the data.
 *
 * @param training on the rows that drive the search
 * @param validation on the rows that choose the winner
 */
public record Score(double training, double validation) {
  private static final MathContext SHOWN_DIGITS = new MathContext(5);

  /** Returns an error with five significant digits and no exponent, whatever its size. */
  public static String format(double error) {
    return Double.isFinite(error) ? new BigDecimal(error, SHOWN_DIGITS).toPlainString() : String.valueOf(error);
  }
}
