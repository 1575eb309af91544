package dev.belay;

import static dev.belay.ElementType.F32;
import static dev.belay.ElementType.F64;
import static dev.belay.ElementType.I32;
import static dev.belay.ElementType.U8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import org.junit.jupiter.api.Test;

class FillTest extends OnEachDevice {
  @Test
  void aConstantFillsAMatrixOrAView() {
    Matrix matrix = scope.constant(I32, 2, 3, -4);
    scope.fill(matrix.sliceColumns(1, 1), 9);
    assertThat(matrix.toIntRows()).isEqualTo(new int[][] {{-4, 9, -4}, {-4, 9, -4}});
  }

  @Test
  void aLongKeepsAllItsBits() {
    long odd = (1L << 60) + 1;
    Matrix matrix = scope.constant(ElementType.I64, 2, 2, odd);
    scope.fill(matrix.sliceColumns(1, 1), -odd);
    scope.set(matrix, 1, 1, Long.MAX_VALUE);
    assertThat(matrix.toLongArray()).containsExactly(odd, -odd, odd, Long.MAX_VALUE);
    assertThat(scope.evaluate(matrix.clamp(-odd + 2, odd + 2)).toLongArray())
        .containsExactly(odd, -odd + 2, odd, odd + 2);
    assertThat(scope.evaluate(matrix.lessThan(0).select(odd, 7).plus(matrix)).toLongArray()[1]).isZero();

    Matrix unsigned = scope.constant(ElementType.U64, 1, 1, odd);
    assertRefused(IllegalArgumentException.class, () -> scope.fill(unsigned, -odd), "u64");
    assertRefused(IndexOutOfBoundsException.class, () -> scope.set(unsigned, 1, 0, odd), "row");
    assertRefused(IllegalArgumentException.class, () -> scope.fillRange(unsigned, odd, 1), "2^53");
    assertThat(unsigned.toLongArray()).containsExactly(odd);
    assertThat(scope.constant(F64, 1, 1, odd).toDouble()).isEqualTo(0x1p60);
  }

  @Test
  void anIdentityNeedNotBeSquare() {
    assertThat(scope.identity(F64, 2).toDoubleRows()).isEqualTo(new double[][] {{1, 0}, {0, 1}});
    Matrix wide = scope.constant(F64, 2, 3, 7);
    scope.fillIdentity(wide);
    assertThat(wide.toDoubleRows()).isEqualTo(new double[][] {{1, 0, 0}, {0, 1, 0}});
  }

  @Test
  void uniformNumbersSpanTheirRange() {
    Matrix matrix = scope.uniform(F64, 100, 200, -3, 5, 1);
    DoubleSummaryStatistics seen = Arrays.stream(matrix.toDoubleArray()).summaryStatistics();
    assertThat(new long[] {matrix.rows(), matrix.columns()}).containsExactly(100, 200);
    assertThat(seen.getMin()).isBetween(-3.0, -2.99);
    assertThat(seen.getMax()).isStrictlyBetween(4.99, 5.0);
  }

  @Test
  void normalNumbersHaveTheirMeanAndDeviation() {
    double[] values = scope.normal(F64, 100, 200, 10, 2, 1).toDoubleArray();
    double variance = Arrays.stream(values).map(value -> (value - 10) * (value - 10)).average().orElseThrow();
    assertThat(Arrays.stream(values).average().orElseThrow()).isCloseTo(10, within(0.1));
    assertThat(Math.sqrt(variance)).isCloseTo(2, within(0.1));
  }

  @Test
  void randomNumbersDependOnTheWholeSeedAndNotOnTheLayout() {
    MatrixView view = scope.zeros(F64, 5, 3).transpose();
    scope.fillUniform(view, 0, 1, -1);
    assertThat(view.toDoubleArray())
        .isEqualTo(scope.uniform(F64, 3, 5, 0, 1, -1).toDoubleArray())
        .isNotEqualTo(scope.uniform(F64, 3, 5, 0, 1, Long.MAX_VALUE).toDoubleArray());
    scope.fillNormal(view, 0, 1, -1);
    assertThat(view.toDoubleArray())
        .isEqualTo(scope.normal(F64, 3, 5, 0, 1, -1).toDoubleArray())
        .isNotEqualTo(scope.normal(F64, 3, 5, 0, 1, Long.MAX_VALUE).toDoubleArray());
  }

  @Test
  void elementsAreReachedThroughTheirView() {
    Matrix matrix = scope.zeros(F32, 2, 3);
    scope.set(matrix.transpose(), 2, 1, 1.5);
    assertThat(matrix.toFloatRows()).isEqualTo(new float[][] {{0, 0, 0}, {0, 0, 1.5f}});
    assertThat(matrix.get(1, 2)).isEqualTo(1.5);
    assertThat(matrix.sliceRows(1, 1).sliceColumns(2, 1).toDouble()).isEqualTo(1.5);
  }

  @Test
  void anElementMustExist() {
    Matrix matrix = scope.zeros(F32, 2, 3);
    assertRefused(IndexOutOfBoundsException.class, () -> matrix.get(2, 0), "2x3");
    assertRefused(IndexOutOfBoundsException.class, () -> scope.set(matrix, 0, 3, 1), "2x3");
    assertRefused(IndexOutOfBoundsException.class, () -> matrix.get(0, -1), "column is negative: -1");
    assertRefused(IndexOutOfBoundsException.class, () -> scope.set(matrix, -1, 0, 1), "row is negative: -1");
    assertRefused(ShapeException.class, matrix::toDouble, "2x3", "1x1");
  }

  @Test
  void aRefusedFillLeavesNoMatrixBehind() {
    try (Context own = Context.open(device);
        Scope fresh = own.scope()) {
      assertRefused(IllegalArgumentException.class, () -> fresh.constant(U8, 2, 2, 256), "256", "u8");
      assertRefused(IllegalArgumentException.class, () -> fresh.uniform(F32, 2, 2, 3, 1, 0), "3", "1");
      assertRefused(ElementTypeException.class, () -> fresh.normal(I32, 2, 2, 0, 1, 0), "i32");
      assertThat(own.memoryStats().usedBytes()).isZero();
    }
  }
}
