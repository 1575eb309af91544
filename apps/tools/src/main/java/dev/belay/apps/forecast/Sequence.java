package dev.belay.apps.forecast;

import static dev.belay.ElementType.F32;

import dev.belay.Matrix;
import dev.belay.MatrixView;
import dev.belay.Population;
import dev.belay.Scope;
import dev.belay.apps.evolve.Scale;
import java.util.stream.IntStream;

/**
 * A standardised series on the device, as the networks' inputs and targets.
 *
 * <p>Row t of the inputs holds a 1, since a summed-gate cell has no biases, and then the values at t - 1, t - 2 and so
 * on. A narrower network reads the first columns, so its number of inputs says how far back it looks.
 *
 * @param variance the factor that converts a squared error back to the series' own units
 */
record Sequence(Matrix inputs, Matrix targets, double variance) {
  static final int MAX_LAGS = 12;

  static Sequence of(Scope scope, double[] values, Scale scale) {
    Matrix targets = scale.apply(scope, scope.column(values));
    // Values before the start of the series are 0, its standardised mean.
    Matrix inputs = scope.zeros(F32, values.length, 1 + MAX_LAGS);
    scope.fill(inputs.sliceColumns(0, 1), 1);
    for (int lag = 1; lag <= Math.min(MAX_LAGS, values.length - 1); lag++) {
      int count = values.length - lag;
      scope.assign(inputs.sliceColumns(lag, 1).sliceRows(lag, count), targets.sliceRows(0, count));
    }
    return new Sequence(inputs, targets, scale.variance());
  }

  int length() {
    return (int) targets.rows();
  }

  /**
   * Runs every network from the start of the series, in one call, and returns each one's mean squared error on the rows
   * from {@code first} to before {@code end}.
   */
  double[] errorsOf(Scope scope, Population networks, int first, int end) {
    scope.reset(networks);
    MatrixView seen = inputs.sliceRows(0, end).sliceColumns(0, networks.inputs());
    try (Matrix sums = scope.errors(networks, seen, targets.sliceRows(0, end), /* warmUp= */ first)) {
      float[] values = sums.toFloatArray();
      return IntStream.range(0, values.length).mapToDouble(i -> variance * values[i] / (end - first)).toArray();
    }
  }
}
