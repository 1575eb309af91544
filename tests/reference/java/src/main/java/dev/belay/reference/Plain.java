package dev.belay.reference;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Test data, and arithmetic on arrays. */
public final class Plain {
  private Plain() {}

  /** Returns 0, 1, 2 and so on, which floats hold exactly up to 2^24. */
  public static float[] counting(int count) {
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = i;
    }
    return values;
  }

  public static float[] uniform(RandomGenerator random, int count) {
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = 2 * random.nextFloat() - 1;
    }
    return values;
  }

  public static float[][] uniformRows(RandomGenerator random, int rows, int columns) {
    return Stream.generate(() -> uniform(random, columns)).limit(rows).toArray(float[][]::new);
  }

  /** Returns strings of one length and only three letters, so that many are alike. */
  public static List<String> words(RandomGenerator random, int count, int length) {
    return Stream.generate(() -> new String(random.ints(length, 'a', 'd').toArray(), 0, length)).limit(count).toList();
  }

  /** Small whole numbers make products exact in any order of summation, so that tests need no tolerance. */
  public static double[][] wholeNumbers(RandomGenerator random, int rows, int columns) {
    double[][] values = new double[rows][];
    Arrays.setAll(values, row -> random.ints(columns, 1, 10).asDoubleStream().toArray());
    return values;
  }

  public static float[][] narrow(double[][] rows) {
    float[][] values = new float[rows.length][rows[0].length];
    for (int i = 0; i < rows.length; i++) {
      for (int j = 0; j < rows[i].length; j++) {
        values[i][j] = (float) rows[i][j];
      }
    }
    return values;
  }

  public static double[] fill(int count, IntToDoubleFunction valueAt) {
    double[] values = new double[count];
    Arrays.setAll(values, valueAt);
    return values;
  }

  public static double[] widen(float[] values) {
    return fill(values.length, i -> values[i]);
  }

  public static double[][] transpose(double[][] rows) {
    double[][] columns = new double[rows[0].length][];
    Arrays.setAll(columns, j -> Arrays.stream(rows).mapToDouble(row -> row[j]).toArray());
    return columns;
  }

  /** Takes a matrix that is held row by row, and returns it column by column. */
  public static float[] transpose(float[] values, int rows) {
    int columns = values.length / rows;
    float[] result = new float[values.length];
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j < columns; j++) {
        result[j * rows + i] = values[i * columns + j];
      }
    }
    return result;
  }

  public static double[][] product(double[][] left, double[][] right) {
    double[][] result = new double[left.length][right[0].length];
    for (int i = 0; i < left.length; i++) {
      for (int k = 0; k < right.length; k++) {
        for (int j = 0; j < right[k].length; j++) {
          result[i][j] += left[i][k] * right[k][j];
        }
      }
    }
    return result;
  }

  public static double logistic(double x) {
    return 1 / (1 + Math.exp(-x));
  }

  /** Returns the sum of squared differences between a model's outputs and the targets. It sees each row in order. */
  public static double sumOfSquares(Function<float[], double[]> model, float[][] inputs, float[][] targets) {
    double sum = 0;
    for (int row = 0; row < inputs.length; row++) {
      double[] outputs = model.apply(inputs[row]);
      for (int i = 0; i < outputs.length; i++) {
        sum += Math.pow(outputs[i] - targets[row][i], 2);
      }
    }
    return sum;
  }
}
