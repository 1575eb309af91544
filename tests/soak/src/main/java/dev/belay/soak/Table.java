package dev.belay.soak;

import dev.belay.Matrix;
import dev.belay.Scope;
import dev.belay.reference.Plain;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** A matrix in plain Java, row by row. The random ones hold only values that a float holds exactly. */
record Table(int rows, int columns, double[] values) {
  /** An element's value, from its place. */
  interface Formula {
    double at(int row, int column);
  }

  static Table of(int rows, int columns, Formula formula) {
    return new Table(rows, columns, Plain.fill(rows * columns, i -> formula.at(i / columns, i % columns)));
  }

  /** Sums and products of these are exact in any order. */
  static Table wholeNumbers(RandomGenerator random, int rows, int columns) {
    return of(rows, columns, (row, column) -> random.nextInt(-8, 9));
  }

  static Table fractions(RandomGenerator random, int rows, int columns) {
    return of(rows, columns, (row, column) -> random.nextFloat() - 0.5f);
  }

  static double sum(int count, IntToDoubleFunction term) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
      sum += term.applyAsDouble(i);
    }
    return sum;
  }

  double at(int row, int column) {
    return values[row * columns + column];
  }

  double[] row(int row) {
    return Arrays.copyOfRange(values, row * columns, (row + 1) * columns);
  }

  /** Returns the product with the other's transpose: the dot product of each row with each of the other's. */
  Table dots(Table other) {
    return of(rows, other.rows, (i, j) -> sum(columns, k -> at(i, k) * other.at(j, k)));
  }

  float[] floats() {
    return Plain.narrow(new double[][] {values})[0];
  }

  float[][] floatRows() {
    return Plain.narrow(IntStream.range(0, rows).mapToObj(this::row).toArray(double[][]::new));
  }

  Matrix upload(Scope scope) {
    return scope.matrix(rows, columns, floats());
  }
}
