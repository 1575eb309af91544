package dev.belay.benchmarks.workloads;

import dev.belay.ElementType;
import dev.belay.Factorization;
import dev.belay.Matrix;
import dev.belay.MatrixView;
import dev.belay.Per;
import dev.belay.Scope;
import dev.belay.benchmarks.checks.Verify;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.ObjIntConsumer;

/** Jobs on a million rows of 384 normal floats, whose standard deviation falls from column to column. */
public abstract class Features extends MatrixJob {
  private static final int ROWS = 1_000_000;
  private static final int COLUMNS = 384;
  private static final int ROWS_PER_READ = 10_000;

  Matrix features;

  /** Projects the rows on their 16 principal axes. */
  public static class Pca extends Features {
    private static final int COMPONENTS = 16;

    @Override
    Matrix compute(Scope s) {
      Matrix centred = s.evaluate(features.minus(s.mean(features, Per.COLUMN)));
      Matrix negated = s.evaluate(s.matmul(centred.transpose(), centred).times(-1));
      MatrixView axes = s.eigenSymmetric(negated).vectors().sliceColumns(0, COMPONENTS);
      return s.matmul(centred, axes);
    }

    /** Checks that the last component has the variance of its rank, and is an eigenvector of the rows' products. */
    @Override
    protected void verify() {
      double[] component = valuesOf(compute(scope).sliceColumns(COMPONENTS - 1, 1));
      double squares = Arrays.stream(component).map(value -> value * value).sum();
      double deviation = deviationOf(COMPONENTS - 1);
      Verify.close("deviations", COMPONENTS - 1, Math.sqrt(squares / ROWS), deviation, 0.005 * deviation);
      double[] again = times(transposeTimes(component));
      double mean = Arrays.stream(again).sum() / ROWS;
      for (int row = 0; row < ROWS; row++) {
        Verify.close("the last component", row, (again[row] - mean) / squares, component[row], 1e-3);
      }
    }
  }

  /** Fits a weight to each column, with a penalty on their squares. */
  public static class Ridge extends Features {
    private static final double PENALTY = 10;

    private Matrix targets;

    @Override
    protected void prepare(SplittableRandom random) {
      super.prepare(random);
      targets = scope.normal(ElementType.F32, ROWS, 1, 0, 1, random.nextLong());
    }

    @Override
    Matrix compute(Scope s) {
      Matrix gram = s.identity(ElementType.F32, COLUMNS);
      s.matmulInto(gram, features.transpose(), features, 1, PENALTY);
      return s.solve(gram, s.matmul(features.transpose(), targets), Factorization.CHOLESKY);
    }

    /** Checks that the gradient is 0. With no weights it would be about 1,000 times each column's deviation. */
    @Override
    protected void verify() {
      double[] weights = valuesOf(compute(scope));
      double[] fitted = times(weights);
      double[] errors = valuesOf(targets);
      Arrays.setAll(errors, row -> errors[row] - fitted[row]);
      double[] correlations = transposeTimes(errors);
      for (int column = 0; column < COLUMNS; column++) {
        Verify.close("correlations", column, correlations[column], PENALTY * weights[column], deviationOf(column));
      }
    }
  }

  @Override
  protected void prepare(SplittableRandom random) {
    float[][] deviations = new float[1][COLUMNS];
    for (int column = 0; column < COLUMNS; column++) {
      deviations[0][column] = (float) deviationOf(column);
    }
    features = scope.normal(ElementType.F32, ROWS, COLUMNS, 0, 1, random.nextLong());
    scope.assign(features, features.times(scope.matrix(deviations)));
  }

  static double deviationOf(int column) {
    return 8.0 / (8 + column);
  }

  static double[] valuesOf(MatrixView column) {
    return Points.rowOf(column.transpose(), 0);
  }

  double[] times(double[] vector) {
    double[] product = new double[ROWS];
    forEachRow((values, row) -> {
      for (int column = 0; column < COLUMNS; column++) {
        product[row] += values[column] * vector[column];
      }
    });
    return product;
  }

  double[] transposeTimes(double[] vector) {
    double[] product = new double[COLUMNS];
    forEachRow((values, row) -> {
      for (int column = 0; column < COLUMNS; column++) {
        product[column] += values[column] * vector[row];
      }
    });
    return product;
  }

  private void forEachRow(ObjIntConsumer<float[]> visit) {
    for (int first = 0; first < ROWS; first += ROWS_PER_READ) {
      float[][] rows = features.sliceRows(first, ROWS_PER_READ).toFloatRows();
      for (int row = 0; row < ROWS_PER_READ; row++) {
        visit.accept(rows[row], first + row);
      }
    }
  }
}
