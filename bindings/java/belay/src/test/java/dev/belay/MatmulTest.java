package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.reference.Plain;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MatmulTest extends OnEachDevice {
  private final Random random = new Random(1);
  private final double[][] left = Plain.wholeNumbers(random, 17, 33);
  private final double[][] right = Plain.wholeNumbers(random, 33, 5);
  private final double[][] expected = Plain.product(left, right);

  @Test
  void multipliesDoubles() {
    Matrix product = scope.matmul(scope.matrix(left), scope.matrix(right));
    assertThat(product.toString()).startsWith("17x5 f64 matrix on " + deviceId);
    assertThat(product.toDoubleRows()).isEqualTo(expected);
  }

  @Test
  void multipliesFloats() {
    Matrix product = scope.matmul(scope.matrix(Plain.narrow(left)), scope.matrix(Plain.narrow(right)));
    assertThat(product.toFloatRows()).isEqualTo(Plain.narrow(expected));
  }

  @Test
  void multipliesTransposes() {
    Matrix product = scope.matmul(scope.matrix(right).transpose(), scope.matrix(left).transpose());
    assertThat(product.toDoubleRows()).isEqualTo(Plain.transpose(expected));
  }

  @Test
  void writesIntoASliceAndNowhereElse() {
    Matrix target = scope.zeros(ElementType.F64, 19, 5);
    scope.matmulInto(target.sliceRows(1, 17), scope.matrix(left), scope.matrix(right));
    double[][] rows = target.toDoubleRows();
    assertThat(Arrays.copyOfRange(rows, 1, 18)).isEqualTo(expected);
    assertThat(new double[][] {rows[0], rows[18]}).isEqualTo(new double[2][5]);
  }

  @Test
  void alphaScalesTheProductAndBetaTheTarget() {
    Matrix target = scope.column(100.0);
    scope.matmulInto(target, scope.column(3.0), scope.column(7.0), 2, -0.5);
    assertThat(target.toDoubleArray()).containsExactly(2 * 21 - 0.5 * 100);
  }

  @Test
  void theTargetMayBeAnOperand() {
    double[][] values = Plain.wholeNumbers(random, 40, 40);
    Matrix matrix = scope.matrix(values);
    scope.matmulInto(matrix, matrix, matrix);
    assertThat(matrix.toDoubleRows()).isEqualTo(Plain.product(values, values));
  }

  @Test
  void anEmptySumIsZero() {
    Matrix product = scope.matmul(scope.matrix(new float[2][0]), scope.zeros(ElementType.F32, 0, 3));
    assertThat(product.toFloatRows()).isEqualTo(new float[2][3]);
  }

  @Test
  void operandsMustBeFloatingAndOfOneType() {
    Matrix whole = scope.zeros(ElementType.I32, 1, 1);
    assertRefused(ElementTypeException.class, () -> scope.matmul(scope.column(1f), scope.column(1.0)), "f32", "f64");
    assertRefused(ElementTypeException.class, () -> scope.matmul(whole, whole), "matmul", "i32");
  }
}
