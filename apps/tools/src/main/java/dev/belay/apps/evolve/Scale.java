package dev.belay.apps.evolve;

import static dev.belay.ElementType.F32;

import dev.belay.Expr;
import dev.belay.Matrix;
import dev.belay.MatrixView;
import dev.belay.Per;
import dev.belay.Scope;

/**
 * Standardises f64 data to f32: {@code (x - mean) / deviation}, with the mean and standard deviation of the training
 * rows. So the same hyperparameters suit data in any units.
 *
 * @param means a row, with one for each column
 * @param deviations the same, or one for all columns
 */
public record Scale(Matrix means, Matrix deviations) {
  /**
   * Measures the training rows.
   *
   * @param per {@code COLUMN}; or {@code MATRIX}, under which errors in different columns keep their proportions
   */
  public static Scale of(Scope scope, MatrixView training, Per per) {
    // Subtracting the first row gives a constant column a deviation of exactly 0.
    MatrixView first = training.sliceRows(0, 1);
    Matrix means = scope.evaluate(scope.mean(training.minus(first), Per.COLUMN).plus(first));
    long count = per == Per.COLUMN ? training.rows() : training.size();
    Expr deviations = scope.norm(training.minus(means), per).dividedBy(Math.sqrt(count));
    return new Scale(means, scope.evaluate(deviations.equalTo(0).select(Expr.of(1), deviations)));
  }

  /** Returns any rows with the same columns, standardised. */
  public Matrix apply(Scope scope, MatrixView rows) {
    return scope.evaluate(rows.minus(means).dividedBy(deviations).cast(F32));
  }

  /**
   * Returns the factor that converts a squared error back to the data's units. All columns must share one deviation.
   */
  public double variance() {
    return Math.pow(deviations.toDouble(), 2);
  }
}
