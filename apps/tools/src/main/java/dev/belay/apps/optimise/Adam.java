package dev.belay.apps.optimise;

import dev.belay.Expr;
import dev.belay.Matrix;
import dev.belay.MatrixView;
import dev.belay.Scope;

/**
 * The optimiser of Kingma and Ba (2015), for one matrix of weights.
 *
 * <p>The results of {@code fit}, and so its checkpoints, depend on the order of the arithmetic here.
 *
 * @param mean the moving average of the gradient
 * @param meanSquare the moving average of its square
 */
public record Adam(Constants constants, Matrix mean, Matrix meanSquare) {
  /** The paper's beta 1, beta 2 and epsilon. */
  public record Constants(double meanDecay, double squareDecay, double epsilon) {}

  /** Starts both averages as zeros, which belong to the scope. */
  public static Adam of(Scope scope, MatrixView weights, Constants constants) {
    Matrix zeros = scope.zeros(weights.type(), weights.rows(), weights.columns());
    return new Adam(constants, zeros, scope.copyOf(zeros));
  }

  /**
   * Adds a gradient to the averages, and returns what to subtract from the weights at a learning rate of 1.
   *
   * @param step its number, from 1; the scalars that depend on it cause no recompilation
   */
  public Expr update(Scope scope, Expr gradient, int step) {
    blend(scope, mean, gradient, constants.meanDecay());
    blend(scope, meanSquare, gradient.times(gradient), constants.squareDecay());

    // Bias correction, since both averages start at zero.
    double correction =
        Math.sqrt(1 - Math.pow(constants.squareDecay(), step)) / (1 - Math.pow(constants.meanDecay(), step));
    return mean.times(correction).dividedBy(meanSquare.sqrt().plus(constants.epsilon()));
  }

  private static void blend(Scope scope, Matrix average, Expr latest, double decay) {
    scope.assign(average, latest.plus(average.minus(latest).times(decay)));
  }
}
