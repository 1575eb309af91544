package dev.belay.apps.evolve;

import dev.belay.cli.Console;
import dev.belay.cli.InputException;

/** Prints the outcome of a run. */
public final class Results {
  private Results() {}

  /** Takes a description of the winner, and its error on the test rows. */
  public static void print(Console console, LearningCurve curve, String winner, double testError) {
    Score score = curve.winningScore();
    requireFinite(score.training(), "training");
    requireFinite(score.validation(), "validation");
    requireFinite(testError, "test");
    console.result("test mse: %s", Score.format(testError));
    console.result("winner: %s, from generation %d", winner, curve.winningGeneration());
    console.result("its training error: %s", Score.format(score.training()));
    console.result("its validation error: %s", Score.format(score.validation()));
  }

  private static void requireFinite(double error, String rows) {
    if (!Double.isFinite(error)) {
      throw new InputException("the squared error overflows on the " + rows + " rows; look for a huge value in them");
    }
  }
}
