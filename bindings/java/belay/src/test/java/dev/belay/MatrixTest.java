package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.reference.Plain;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class MatrixTest extends OnEachDevice {
  private static final float[][] FLOATS = {{1, 2, 3}, {4, 5, 6}};
  private static final double[][] DOUBLES = {{1, 2, 3}, {4, 5, 6}};

  @Test
  void knowsItsShapeAndType() {
    Matrix matrix = scope.zeros(ElementType.U16, 2, 3);
    assertThat(List.of(matrix.rows(), matrix.columns(), matrix.size())).containsExactly(2L, 3L, 6L);
    assertThat(matrix.toShortArray()).isEqualTo(new short[6]);
    assertThat(matrix.toString()).startsWith("2x3 u16 matrix on " + deviceId);
    assertThat(matrix.transpose().toString()).startsWith("3x2 u16 matrix on " + deviceId);
  }

  @Test
  void flatAndNestedArraysAreBothRowByRow() {
    assertThat(scope.matrix(FLOATS).toFloatArray()).containsExactly(1, 2, 3, 4, 5, 6);
    assertThat(scope.matrix(DOUBLES).toDoubleArray()).containsExactly(1, 2, 3, 4, 5, 6);
    assertThat(scope.matrix(2, 3, new float[] {1, 2, 3, 4, 5, 6}).toFloatRows()).isEqualTo(FLOATS);
    assertThat(scope.matrix(2, 3, new double[] {1, 2, 3, 4, 5, 6}).toDoubleRows()).isEqualTo(DOUBLES);
  }

  @Test
  void aColumnHasOneElementInEachRow() {
    assertThat(scope.column(1f, 2f).toFloatRows()).isEqualTo(new float[][] {{1}, {2}});
    assertThat(scope.column(1.0, 2.0).toDoubleRows()).isEqualTo(new double[][] {{1}, {2}});
  }

  @Test
  void aFlatArrayMayBeColumnMajor() {
    Matrix matrix = scope.matrix(2, 3, HostArray.of(new int[] {0, 1, 4, 2, 5, 3, 6}).columnMajor().slice(1, 6));
    assertThat(matrix.toIntArray()).containsExactly(1, 2, 3, 4, 5, 6);
    int[] back = new int[8];
    matrix.read(HostArray.of(back).slice(2, 6).columnMajor());
    assertThat(back).containsExactly(0, 0, 1, 4, 2, 5, 3, 6);
  }

  @Test
  void innerArraysMayBeColumns() {
    double[][] columns = Plain.transpose(DOUBLES);
    Matrix matrix = scope.matrix(2, 3, HostArray.of(columns).columnMajor());
    assertThat(matrix.toDoubleRows()).isEqualTo(DOUBLES);
    double[][] back = new double[3][2];
    matrix.read(HostArray.of(back).columnMajor());
    assertThat(back).isEqualTo(columns);
  }

  @Test
  void theArrayMayChangeAsSoonAsTheCallReturns() {
    float[] values = Plain.counting(100_000);
    Matrix matrix = scope.column(values);
    Arrays.fill(values, -1);
    assertThat(matrix.toFloatArray()).isEqualTo(Plain.counting(100_000));
  }

  @Test
  void aNestedArrayIsTheRowsThatItHeldWhenWrapped() {
    float[][] rows = {{1, 2}, {3, 4}};
    HostArray wrapped = HostArray.of(rows);
    rows[0] = null;
    rows[1] = new float[1];
    assertThat(scope.matrix(2, 2, wrapped).toFloatArray()).containsExactly(1, 2, 3, 4);
  }

  @Test
  void slicesCountInTheirOwnView() {
    Matrix matrix = scope.matrix(4, 5, Plain.counting(20));
    MatrixView view = matrix.sliceRows(1, 3).transpose().sliceRows(2, 3).sliceColumns(1, 2);
    assertThat(view.toFloatRows()).isEqualTo(new float[][] {{12, 17}, {13, 18}, {14, 19}});
    assertThat(view.transpose().toFloatArray()).containsExactly(12, 13, 14, 17, 18, 19);
    assertThat(view.size()).isEqualTo(6);
  }

  @Test
  void writingToAViewWritesToItsMatrix() {
    Matrix matrix = scope.zeros(ElementType.F32, 3, 3);
    scope.write(matrix.sliceColumns(1, 2).transpose(), HostArray.of(FLOATS));
    assertThat(matrix.toFloatRows()).isEqualTo(new float[][] {{0, 1, 4}, {0, 2, 5}, {0, 3, 6}});
  }

  @Test
  void canBeTransposedInPlace() {
    Matrix matrix = scope.matrix(3, 3, Plain.counting(9));
    scope.assign(matrix, matrix.transpose());
    assertThat(matrix.toFloatArray()).containsExactly(0, 3, 6, 1, 4, 7, 2, 5, 8);
  }

  @Test
  void mayHaveNoRowsOrNoColumns() {
    assertThat(scope.matrix(new float[0][]).toFloatRows().length).isZero();
    assertThat(scope.matrix(new double[3][0]).toDoubleRows()).isEqualTo(new double[3][0]);
    assertThat(scope.zeros(ElementType.F32, 0, 4).toFloatRows().length).isZero();
  }

  @Test
  void aRaggedArrayIsRefusedWithItsRow() {
    assertRefused(ShapeException.class, () -> scope.matrix(new float[][] {{1, 2}, {3, 4}, {5}}), "ragged", "row 2");
    assertRefused(ShapeException.class, () -> scope.matrix(new double[][] {{}, {1}}), "ragged", "row 1");
    assertRefused(NullPointerException.class, () -> scope.matrix(new float[][] {{1}, null}), "row 1 is null");
  }

  @Test
  void aNestedArrayOfTheRightSizeButTheWrongShapeIsRefused() {
    Matrix matrix = scope.zeros(ElementType.F32, 3, 2);
    assertRefused(ShapeException.class, () -> scope.write(matrix, HostArray.of(FLOATS)), "3x2");
    assertRefused(ShapeException.class, () -> matrix.read(HostArray.of(new float[2][3])), "3x2");
    assertThat(matrix.toFloatArray()).containsOnly(0);
  }

  @Test
  void anotherShapeOrTypeIsRefused() {
    Matrix matrix = scope.matrix(FLOATS);
    assertRefused(ShapeException.class, () -> scope.matrix(2, 3, new float[5]), "2x3", "5");
    assertRefused(ShapeException.class, () -> scope.assign(matrix, matrix.transpose()), "2x3", "3x2");
    assertRefused(ElementTypeException.class, () -> scope.assign(matrix, scope.matrix(DOUBLES)), "f32", "f64");
    assertRefused(ElementTypeException.class, matrix::toDoubleRows, "f32", "f64");
    assertThat(matrix.toFloatRows()).isEqualTo(FLOATS);
  }

  @Test
  void aSliceMustLieWithinItsView() {
    MatrixView view = scope.zeros(ElementType.F32, 9, 4).transpose();
    assertRefused(IndexOutOfBoundsException.class, () -> view.sliceRows(3, 2), "3", "4");
    assertRefused(IndexOutOfBoundsException.class, () -> view.sliceColumns(8, 2), "8", "9");
    assertRefused(IndexOutOfBoundsException.class, () -> view.sliceRows(-1, 1), "first is negative: -1");
    assertRefused(IndexOutOfBoundsException.class, () -> view.sliceRows(1, -1), "count is negative: -1");
    assertRefused(IndexOutOfBoundsException.class, () -> view.sliceColumns(-1, 1), "first is negative: -1");
    assertRefused(IndexOutOfBoundsException.class, () -> view.sliceColumns(1, -1), "count is negative: -1");
  }

  @Test
  void impossibleSizesAreRefused() {
    assertRefused(IllegalArgumentException.class, () -> scope.zeros(ElementType.F32, -1, 1), "rows is negative: -1");
    assertRefused(IllegalArgumentException.class, () -> scope.matrix(1, -2, new float[2]), "columns is negative: -2");
    assertRefused(LimitException.class, () -> scope.zeros(ElementType.F32, 1L << 32, 1L << 32), "4294967296");
  }

  @Test
  void moreRowsThanAJavaArrayHoldsAreRefused() {
    Matrix tall = scope.zeros(ElementType.F32, Integer.MAX_VALUE, 0);
    assertRefused(LimitException.class, tall::toFloatRows, "2147483647", "Java array");
  }
}
