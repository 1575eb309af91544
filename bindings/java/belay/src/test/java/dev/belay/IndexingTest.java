package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class IndexingTest extends OnEachDevice {
  private Matrix matrix;
  private DeviceBuffer oneAndZero;

  @BeforeEach
  void makeMatrix() {
    matrix = scope.matrix(new float[][] {{3, 1, 4}, {0, 5, 2}});
    oneAndZero = scope.buffer(HostArray.of(new int[] {1, 0}));
  }

  @Test
  void masksAreExpressions() {
    assertThat(scope.indicesWhere(matrix.greaterThan(2)).toLongArray()).containsExactly(0, 2, 4);
    assertThat(scope.rowsWhere(matrix, matrix.sliceColumns(0, 1).equalTo(0)).toFloatArray()).containsExactly(0, 5, 2);
  }

  @Test
  void indicesAreAMatrixOrABuffer() {
    assertThat(scope.gather(matrix, scope.argMax(matrix)).toDouble()).isEqualTo(5);
    assertThat(scope.gather(matrix, oneAndZero, Per.ROW).toFloatArray()).containsExactly(1, 0);
    assertThat(scope.gatherRows(matrix, scope.argMin(matrix, Per.ROW)).toFloatArray())
        .containsExactly(0, 5, 2, 3, 1, 4);
    assertThat(scope.gatherColumns(matrix, oneAndZero).toFloatArray()).containsExactly(1, 3, 5, 0);
  }

  @Test
  void scattersReplaceOrAdd() {
    Matrix values = scope.column(10f, 20f);
    scope.scatter(matrix, oneAndZero, values);
    scope.scatterAdd(matrix, oneAndZero, values);
    assertThat(matrix.toFloatArray()).containsExactly(40, 20, 4, 0, 5, 2);
    scope.scatter(matrix, oneAndZero, values, Per.ROW);
    scope.scatterAdd(matrix, oneAndZero, scope.column(1f), Per.ROW);
    assertThat(matrix.toFloatArray()).containsExactly(40, 11, 4, 21, 5, 2);
    scope.scatterRows(matrix, oneAndZero, matrix);
    scope.scatterAddRows(matrix, oneAndZero, values);
    assertThat(matrix.toFloatArray()).containsExactly(41, 25, 22, 50, 21, 14);
  }

  @Test
  void aBadIndexIsAnErrorOfTheCall() {
    assertRefused(
        IndexOutOfBoundsException.class,
        () -> scope.scatterRows(matrix.sliceRows(0, 1), oneAndZero, matrix),
        "position 0 is 1",
        "1x3");
    assertThat(matrix.toFloatArray()).containsExactly(3, 1, 4, 0, 5, 2);
  }

  @Test
  void anyNumberOfPartsAreConcatenated() {
    MatrixView row = matrix.sliceRows(1, 1);
    assertThat(scope.concatenateRows(row, matrix).toFloatArray()).containsExactly(0, 5, 2, 3, 1, 4, 0, 5, 2);
    assertThat(scope.concatenateColumns(row, row, row).columns()).isEqualTo(9);
    assertRefused(NullPointerException.class, () -> scope.concatenateRows(row, null), "part 1 is null");
    assertRefused(IllegalArgumentException.class, scope::concatenateRows, "no parts");
  }
}
