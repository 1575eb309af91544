package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.reference.Plain;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Arrays of tens of MiB cross in pieces, on native threads. Odd sizes make the pieces end in the middle of rows. */
class LargeTransferTest extends OnEachDevice {
  private static final int ROWS = 3001;
  private static final int COLUMNS = 4099;

  @Test
  void aSliceOfAFlatArray() {
    int count = ROWS * COLUMNS;
    float[] values = Plain.counting(count + 10);
    float[] back = new float[count + 10];
    scope.buffer(HostArray.of(values).slice(7, count)).read(HostArray.of(back).slice(3, count));

    assertThat(Arrays.mismatch(back, 3, 3 + count, values, 7, 7 + count)).isEqualTo(-1);
    assertThat(Arrays.copyOfRange(back, 0, 3)).containsOnly(0);
    assertThat(Arrays.copyOfRange(back, 3 + count, back.length)).containsOnly(0);
  }

  @Test
  void bytes() {
    byte[] values = new byte[(40 << 20) + 1];
    new Random(1).nextBytes(values);
    assertThat(Arrays.mismatch(scope.buffer(HostArray.of(values)).toByteArray(), values)).isEqualTo(-1);
  }

  @Test
  void aColumnMajorArray() {
    float[] byRows = Plain.counting(ROWS * COLUMNS);
    float[] byColumns = Plain.transpose(byRows, ROWS);
    Matrix matrix = scope.matrix(ROWS, COLUMNS, HostArray.of(byColumns).columnMajor());
    assertThat(Arrays.mismatch(matrix.toFloatArray(), byRows)).isEqualTo(-1);

    float[] back = new float[byRows.length];
    matrix.read(HostArray.of(back).columnMajor());
    assertThat(Arrays.mismatch(back, byColumns)).isEqualTo(-1);
  }

  /** Many short rows would exhaust JNI's local references if they leaked; a few long ones each span several pieces. */
  @ParameterizedTest(name = "{0}x{1}")
  @CsvSource({"3001, 4099", "1000003, 5", "2, 5000011"})
  void nestedFloats(int rowCount, int columnCount) {
    float[] flat = Plain.counting(rowCount * columnCount);
    float[][] rows = new float[rowCount][];
    Arrays.setAll(rows, i -> Arrays.copyOfRange(flat, i * columnCount, (i + 1) * columnCount));

    Matrix matrix = scope.matrix(rows);
    assertThat(Arrays.mismatch(matrix.toFloatArray(), flat)).isEqualTo(-1);
    assertThat(Arrays.mismatch(matrix.toFloatRows(), rows, Arrays::compare)).isEqualTo(-1);
  }

  @Test
  void nestedDoublesThroughATransposedSlice() {
    double[][] rows = Plain.wholeNumbers(new Random(1), 2003, 2011);
    MatrixView view = scope.zeros(ElementType.F64, 2011, 2010).sliceColumns(5, 2003);
    scope.write(view.transpose(), HostArray.of(rows));
    assertThat(Arrays.mismatch(view.toDoubleRows(), Plain.transpose(rows), Arrays::compare)).isEqualTo(-1);
  }
}
