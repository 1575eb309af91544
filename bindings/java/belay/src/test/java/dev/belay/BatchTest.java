package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.reference.Plain;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BatchTest extends OnEachDevice {
  private static final int COUNT = 3;

  private final Random random = new Random(1);
  private final double[][] left = Plain.wholeNumbers(random, COUNT * 2, 5);
  private final double[][] right = Plain.wholeNumbers(random, COUNT * 5, 4);

  @Test
  void itemsAreViewsOfTheStack() {
    MatrixBatch batch = scope.matrix(left).batch(COUNT);
    assertThat(batch.count()).isEqualTo(COUNT);
    assertThat(batch.get(1).toDoubleRows()).isEqualTo(item(left, 1));
    assertThat(batch.transpose().get(2).toDoubleRows()).isEqualTo(Plain.transpose(item(left, 2)));
    assertThat(batch).hasToString("batch of 3 2x5 f64 matrices");
    assertThat(batch.transpose()).hasToString("batch of 3 5x2 f64 matrices");
  }

  @Test
  void multipliesItemByItem() {
    Matrix products = scope.matmul(scope.matrix(left).batch(COUNT), scope.matrix(right).batch(COUNT));
    for (int i = 0; i < COUNT; i++) {
      assertThat(item(products.toDoubleRows(), i)).isEqualTo(Plain.product(item(left, i), item(right, i)));
    }
  }

  @Test
  void aSingleItemServesEveryItemOfTheOtherSideAndItemsMayBeTransposed() {
    MatrixBatch target = scope.constant(ElementType.F64, COUNT * 4, 2, Double.NaN).batch(COUNT);
    MatrixBatch single = scope.matrix(item(left, 0)).batch(1);
    scope.matmulInto(target, scope.matrix(right).batch(COUNT).transpose(), single.transpose());
    for (int i = 0; i < COUNT; i++) {
      assertThat(target.transpose().get(i).toDoubleRows()).isEqualTo(Plain.product(item(left, 0), item(right, i)));
    }
  }

  @Test
  void alphaScalesTheProductsAndBetaTheTarget() {
    Matrix target = scope.column(100.0, 200.0);
    scope.matmulInto(target.batch(2), scope.column(3.0, 4.0).batch(2), scope.column(7.0, 5.0).batch(2), 2, -0.5);
    assertThat(target.toDoubleArray()).containsExactly(2 * 21 - 50, 2 * 20 - 100);
  }

  @Test
  void countsAndShapesMustFit() {
    Matrix stack = scope.matrix(left);
    MatrixBatch batch = stack.batch(COUNT);
    assertRefused(ShapeException.class, () -> stack.batch(4), "6 rows", "4 equal items");
    assertRefused(IllegalArgumentException.class, () -> stack.batch(0), "count must be positive");
    assertRefused(IndexOutOfBoundsException.class, () -> batch.get(COUNT), "3");
    assertRefused(ShapeException.class, () -> scope.matmul(batch, batch), "2x5");
    assertRefused(ShapeException.class, () -> scope.matmul(batch, stack.batch(2).transpose()), "3", "2");
  }

  private static double[][] item(double[][] stack, int index) {
    int rows = stack.length / COUNT;
    return Arrays.copyOfRange(stack, index * rows, (index + 1) * rows);
  }
}
