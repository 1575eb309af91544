package dev.belay.apps.fit;

import dev.belay.Loss;
import dev.belay.Matrix;
import dev.belay.MatrixView;
import dev.belay.Mlp;
import dev.belay.Scope;

/**
 * Standardised rows on the device.
 *
 * @param variance the factor that converts a squared error back to the targets' own units
 */
record Examples(MatrixView inputs, MatrixView targets, double variance) {
  /** Splits the rows into near-equal batches of at most {@code maxRows}, and returns batch {@code turn % batches}. */
  Examples batch(int turn, int maxRows) {
    long rows = inputs.rows();
    long batches = (rows - 1) / maxRows + 1;
    long index = turn % batches;
    long first = rows * index / batches;
    long count = rows * (index + 1) / batches - first;
    return new Examples(inputs.sliceRows(first, count), targets.sliceRows(first, count), variance);
  }

  /** Returns a column with the standardised error of each row of weights, from one call. */
  Matrix errorsOf(Scope scope, Mlp mlp, MatrixView weights) {
    return scope.errors(mlp, weights, inputs, targets, Loss.MEAN_SQUARE);
  }

  /** Returns the error of one row of weights, in the targets' own units. */
  double errorOf(Scope scope, Mlp mlp, MatrixView weights) {
    return variance * errorsOf(scope, mlp, weights).toDouble();
  }
}
