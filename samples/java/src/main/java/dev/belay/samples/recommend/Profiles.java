package dev.belay.samples.recommend;

import static dev.belay.ElementType.F64;

import dev.belay.Expr;
import dev.belay.Matrix;
import dev.belay.MatrixView;
import dev.belay.Per;
import dev.belay.Scope;

/** What is learnt about all users, or all items: a row of factors and a bias for each. */
final class Profiles {
  private static final int RANK = 16;
  private static final double INITIAL_DEVIATION = 0.1;

  // L2 penalties, for ratings of deviation 1. They are what keeps a profile with few ratings near zero.
  private static final double FACTOR_PENALTY = 12;
  private static final double BIAS_PENALTY = 4;

  private final Adam factors;
  private final Adam biases;

  Profiles(Scope scope, long count, long seed) {
    factors = new Adam(scope, scope.normal(F64, count, RANK, 0, INITIAL_DEVIATION, seed));
    biases = new Adam(scope, scope.zeros(F64, count, 1));
  }

  Matrix factors() {
    return factors.weights();
  }

  Matrix biases() {
    return biases.weights();
  }

  /** Takes one step down the squared errors, which have a row for each of these profiles. */
  void learn(Scope scope, MatrixView errors, MatrixView otherFactors) {
    Expr factorGradient = scope.matmul(errors, otherFactors).plus(factors().times(FACTOR_PENALTY));
    Expr biasGradient = scope.sum(errors, Per.ROW).plus(biases().times(BIAS_PENALTY));
    factors.step(scope, factorGradient);
    biases.step(scope, biasGradient);
  }
}
