package dev.belay.samples.recommend;

import dev.belay.Expr;
import dev.belay.Matrix;
import dev.belay.Scope;

/** A matrix of weights under the optimiser of Kingma and Ba (2015), in three fused passes a step. */
final class Adam {
  private static final double RATE = 0.1;
  private static final double MEAN_DECAY = 0.8;
  private static final double SQUARE_DECAY = 0.99;
  private static final double EPSILON = 1e-8;

  private final Matrix weights;
  private final Matrix mean;
  private final Matrix meanSquare;
  private int steps;

  Adam(Scope scope, Matrix weights) {
    this.weights = weights;
    mean = scope.zeros(weights.type(), weights.rows(), weights.columns());
    meanSquare = scope.zeros(weights.type(), weights.rows(), weights.columns());
  }

  Matrix weights() {
    return weights;
  }

  /** The scalars change with each step, which compiles nothing new. */
  void step(Scope scope, Expr gradient) {
    steps++;
    scope.assign(mean, blend(mean, gradient, MEAN_DECAY));
    scope.assign(meanSquare, blend(meanSquare, gradient.times(gradient), SQUARE_DECAY));
    Expr direction = unbiased(mean, MEAN_DECAY).dividedBy(unbiased(meanSquare, SQUARE_DECAY).sqrt().plus(EPSILON));
    scope.assign(weights, weights.minus(direction.times(RATE)));
  }

  private static Expr blend(Expr average, Expr latest, double decay) {
    return average.times(decay).plus(latest.times(1 - decay));
  }

  /** Makes up for the average having started at zero. */
  private Expr unbiased(Expr average, double decay) {
    return average.dividedBy(1 - Math.pow(decay, steps));
  }
}
