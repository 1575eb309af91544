package dev.belay.apps.recommend;

import static dev.belay.ElementType.F64;

import dev.belay.Expr;
import dev.belay.Matrix;
import dev.belay.MatrixView;
import dev.belay.Per;
import dev.belay.Scope;
import dev.belay.apps.optimise.Adam;

/** What is learnt about all users, or all items: a row of factors and a bias for each. */
final class Profiles {
  private static final int RANK = 16;
  private static final double INITIAL_DEVIATION = 0.1;

  // L2 penalties, for ratings of deviation 1. They are what keeps a profile with few ratings near zero.
  private static final double FACTOR_PENALTY = 12;
  private static final double BIAS_PENALTY = 4;

  private static final double RATE = 0.1;
  private static final Adam.Constants ADAM = new Adam.Constants(0.8, 0.99, 1e-8);

  private final Matrix factors;
  private final Matrix biases;
  private final Adam factorAdam;
  private final Adam biasAdam;
  private int steps;

  Profiles(Scope scope, long count, long seed) {
    factors = scope.normal(F64, count, RANK, 0, INITIAL_DEVIATION, seed);
    biases = scope.zeros(F64, count, 1);
    factorAdam = Adam.of(scope, factors, ADAM);
    biasAdam = Adam.of(scope, biases, ADAM);
  }

  Matrix factors() {
    return factors;
  }

  Matrix biases() {
    return biases;
  }

  /** Takes one step down the squared errors, which have a row for each of these profiles. */
  void learn(Scope scope, MatrixView errors, MatrixView otherFactors) {
    Expr factorGradient = scope.matmul(errors, otherFactors).plus(factors.times(FACTOR_PENALTY));
    Expr biasGradient = scope.sum(errors, Per.ROW).plus(biases.times(BIAS_PENALTY));
    steps++;
    scope.assign(factors, factors.minus(factorAdam.update(scope, factorGradient, steps).times(RATE)));
    scope.assign(biases, biases.minus(biasAdam.update(scope, biasGradient, steps).times(RATE)));
  }
}
