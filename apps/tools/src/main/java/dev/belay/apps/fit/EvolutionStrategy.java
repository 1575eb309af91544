package dev.belay.apps.fit;

import static dev.belay.ElementType.F32;

import dev.belay.Expr;
import dev.belay.Matrix;
import dev.belay.MatrixView;
import dev.belay.Mlp;
import dev.belay.Scope;
import dev.belay.apps.evolve.Evolution;
import dev.belay.apps.evolve.Matrices;
import dev.belay.apps.evolve.Score;
import dev.belay.apps.optimise.Adam;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * The evolution strategy of Salimans and others (2017). A generation is a set of mirrored pairs of weight vectors,
 * {@code centre + noise} and {@code centre - noise}. The gradient is estimated as the sum over the pairs of
 * {@code noise * (error(centre + noise) - error(centre - noise))}, and Adam (Kingma and Ba, 2015) moves the centre.
 *
 * <p>The population is a matrix that never leaves the device. Only the centre's two errors are read back.
 */
final class EvolutionStrategy implements Evolution {
  private static final int BATCH_ROWS = 512;
  private static final double NOISE_DEVIATION = 0.02;
  private static final double FIRST_RATE = 0.015;
  private static final double GENERATIONS_TO_HALF_RATE = 500;
  private static final double WEIGHT_DECAY = 0.01;
  private static final Adam.Constants ADAM = new Adam.Constants(0.9, 0.99, 1e-12);

  private final Scope scope;
  private final Mlp mlp;
  private final Examples training;
  private final Examples validation;
  private final int pairs;
  private final Adam adam;

  // Each is one row, as long as the weights.
  private final Matrix centre;
  private final Matrix winner;

  EvolutionStrategy(Scope scope, Mlp mlp, Matrix start, Examples training, Examples validation, int pairs) {
    this.scope = scope;
    this.mlp = mlp;
    this.training = training;
    this.validation = validation;
    this.pairs = pairs;
    centre = start;
    adam = Adam.of(scope, start, ADAM);
    winner = scope.copyOf(start);
  }

  MatrixView winner() {
    return winner;
  }

  @Override
  public Score advance(int generation, long seed) {
    try (Scope step = scope.scope()) {
      descend(step, estimateGradient(step, training.batch(generation, BATCH_ROWS), seed), generation);
      return new Score(training.errorOf(step, mlp, centre), validation.errorOf(step, mlp, centre));
    }
  }

  @Override
  public void keepLeader() {
    scope.assign(winner, centre);
  }

  @Override
  public void save(DataOutput out) throws IOException {
    Matrices.save(out, centre, adam.mean(), adam.meanSquare(), winner);
  }

  @Override
  public void restore(DataInput in) throws IOException {
    Matrices.restore(scope, in, centre, adam.mean(), adam.meanSquare(), winner);
  }

  /** Returns an estimate of the error's gradient, up to a constant factor, which Adam cancels. */
  private Matrix estimateGradient(Scope step, Examples batch, long seed) {
    Matrix noise = step.normal(F32, pairs, centre.columns(), 0, NOISE_DEVIATION, seed);
    Matrix population = step.zeros(F32, 2L * pairs, centre.columns());
    step.assign(population.sliceRows(0, pairs), centre.plus(noise));
    step.assign(population.sliceRows(pairs, pairs), centre.minus(noise));

    Matrix errors = batch.errorsOf(step, mlp, population);
    Matrix differences = step.evaluate(errors.sliceRows(0, pairs).minus(errors.sliceRows(pairs, pairs)));
    return step.matmul(differences.transpose(), noise);
  }

  private void descend(Scope step, Matrix gradient, int generation) {
    Expr direction = adam.update(step, gradient, generation);
    double rate = FIRST_RATE / (1 + generation / GENERATIONS_TO_HALF_RATE);
    step.assign(centre, centre.minus(direction.plus(centre.times(WEIGHT_DECAY)).times(rate)));
  }
}
