package dev.belay.apps.recommend;

import static dev.belay.ElementType.F64;

import dev.belay.Expr;
import dev.belay.Matrix;
import dev.belay.MatrixView;
import dev.belay.Scope;
import dev.belay.apps.optimise.Adam;

/**
 * The learnt weights of all users, or of all items. A user's row is {@code [factors, bias, 1]} and an item's is
 * {@code [factors, 1, bias]}, so the dot product of two rows is a whole prediction.
 */
final class Profiles {
  private static final int RANK = 16;
  private static final int WIDTH = RANK + 2;
  private static final double INITIAL_DEVIATION = 0.1;

  // L2 penalties, for ratings of deviation 1. They are what keeps a profile with few ratings near zero.
  private static final double FACTOR_PENALTY = 12;
  private static final double BIAS_PENALTY = 4;

  private static final double RATE = 0.1;
  private static final Adam.Constants ADAM = new Adam.Constants(0.8, 0.99, 1e-8);

  private final Matrix weights;
  private final Adam adam;
  private int steps;

  // These have an element for each column of the weights.
  private final Matrix penalties;
  private final Matrix rates;

  private Profiles(Scope scope, long count, long seed, int biasColumn, int fixedColumn) {
    weights = scope.zeros(F64, count, WIDTH);
    scope.fillNormal(weights.sliceColumns(0, RANK), 0, INITIAL_DEVIATION, seed);
    scope.fill(weights.sliceColumns(fixedColumn, 1), 1);
    adam = Adam.of(scope, weights, ADAM);

    penalties = scope.constant(F64, 1, WIDTH, FACTOR_PENALTY);
    scope.set(penalties, 0, biasColumn, BIAS_PENALTY);
    rates = scope.constant(F64, 1, WIDTH, RATE);
    scope.set(rates, 0, fixedColumn, 0);
  }

  static Profiles ofUsers(Scope scope, long count, long seed) {
    return new Profiles(scope, count, seed, RANK, RANK + 1);
  }

  static Profiles ofItems(Scope scope, long count, long seed) {
    return new Profiles(scope, count, seed, RANK + 1, RANK);
  }

  Matrix weights() {
    return weights;
  }

  /** Takes one Adam step, given the gradient of the squared errors. It adds the gradient of the L2 penalties. */
  void learn(Scope scope, MatrixView errorGradient) {
    Expr gradient = errorGradient.plus(weights.times(penalties));
    steps++;
    scope.assign(weights, weights.minus(adam.update(scope, gradient, steps).times(rates)));
  }
}
