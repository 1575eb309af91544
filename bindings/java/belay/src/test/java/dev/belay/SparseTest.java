package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SparseTest extends OnEachDevice {
  private SparseMatrix sparse;
  private Matrix dense;

  @BeforeEach
  void makeMatrices() {
    sparse = scope.sparseMatrix(3, 2, new int[] {2, 0, 2}, new int[] {0, 1, 0}, new float[] {1, 2, 2});
    dense = scope.matrix(new float[][] {{1, 2, 3}, {4, 5, 6}});
  }

  @Test
  void triplesAreOrderedAndSummed() {
    assertThat(scope.rowIndices(sparse).toLongArray()).containsExactly(0, 2);
    assertThat(scope.columnIndices(sparse).toLongArray()).containsExactly(1, 0);
    assertThat(sparse.values().toFloatArray()).containsExactly(2, 3);
    assertThat(scope.toDense(sparse.transpose()).toFloatArray()).containsExactly(0, 0, 3, 2, 0, 0);
    assertThat(sparse.transpose()).hasToString("2x3 sparse f32 matrix of 2 entries on " + device.id());
  }

  @Test
  void triplesMayBeOnTheDevice() {
    DeviceBuffer columns = scope.buffer(HostArray.of(new byte[] {1, 0}));
    SparseMatrix doubles = scope.sparseMatrix(2, 2, scope.range(2), columns, scope.column(0.1, 0.2));
    assertThat(scope.toDense(doubles).toDoubleArray()).containsExactly(0, 0.1, 0.2, 0);
  }

  @Test
  void eitherFactorMayBeSparse() {
    assertThat(scope.matmul(sparse, dense).toFloatArray()).containsExactly(8, 10, 12, 0, 0, 0, 3, 6, 9);
    Matrix product = scope.matmul(dense, sparse);
    assertThat(product.toFloatArray()).containsExactly(9, 2, 18, 8);
    assertThat(scope.sampledMatmul(sparse, dense.transpose(), product).toFloatArray()).containsExactly(34, 135);
  }

  @Test
  void anOperandMayBeOfEitherKind() {
    for (MatrixOperand operand : new MatrixOperand[] {sparse, scope.toDense(sparse)}) {
      Matrix product = scope.matmul(dense, operand);
      scope.matmulInto(product, dense, operand, 2, 1);
      scope.matmulInto(product, operand.transpose(), dense.transpose(), -1, 1);
      assertThat(product.toFloatArray()).containsExactly(18, -12, 52, 16);
      scope.matmulInto(product, dense, operand);
      assertThat(scope.matmul(operand, product).toFloatArray()).containsExactly(36, 16, 0, 0, 27, 6);
      scope.matmulInto(product, operand.transpose(), dense.transpose());
      assertThat(product.toFloatArray()).containsExactly(9, 18, 2, 8);
    }
  }

  @Test
  void aNullOperandStillChoosesTheDenseProduct() {
    assertRefused(NullPointerException.class, () -> scope.matmul(null, dense), "left");
    assertRefused(NullPointerException.class, () -> scope.matmulInto(dense, dense, null), "right");
  }

  @Test
  void expressionsWorkOnTheValues() {
    scope.assign(sparse.values(), sparse.values().times(10));
    SparseMatrix squares = scope.withValues(sparse, scope.evaluate(sparse.values().pow(2)));
    assertThat(scope.toDense(sparse).toFloatArray()).containsExactly(0, 20, 0, 0, 30, 0);
    assertThat(scope.toDense(squares).toFloatArray()).containsExactly(0, 400, 0, 0, 900, 0);
  }

  @Test
  void viewsAndValuesCloseWithTheirMatrix() {
    SparseMatrix kept;
    try (Scope inner = scope.scope()) {
      kept = inner.keep(inner.share(sparse));
    }
    sparse.close();
    assertRefused(ClosedException.class, () -> sparse.values().toFloatArray(), "closed");
    assertRefused(ClosedException.class, () -> scope.toDense(sparse.transpose()), "closed");
    assertThat(kept.values().toFloatArray()).containsExactly(2, 3);
  }

  @Test
  void theLastHandleFreesTheMemory() {
    try (Context own = Context.open(device);
        Scope fresh = own.scope()) {
      int[] indices = {1, 0};
      SparseMatrix first = fresh.sparseMatrix(2, 2, indices, indices, new float[] {1, 2});
      SparseMatrix second = fresh.share(first);
      first.close();
      fresh.await();
      assertThat(own.memoryStats().usedBytes()).isPositive();
      second.close();
      fresh.await();
      assertThat(own.memoryStats().usedBytes()).isZero();
    }
  }

  @Test
  void theValuesKeepTheirMatrixReachable() {
    MatrixView values = scope.share(sparse).values();
    System.gc();
    Cleanup.runUnreachable();
    assertThat(values.toFloatArray()).containsExactly(2, 3);
  }

  @Test
  void mistakesAreNamed() {
    int[] one = {1};
    assertRefused(
        IndexOutOfBoundsException.class,
        () -> scope.sparseMatrix(2, 1, one, one, new double[1]),
        "column index", "2x1");
    assertRefused(ShapeException.class, () -> scope.sparseMatrix(2, 2, one, one, new float[2]), "values are 2x1");
    assertRefused(IllegalArgumentException.class, () -> scope.sparseMatrix(-1, 2, one, one, new float[1]), "rows");
    assertRefused(ShapeException.class, () -> scope.matmul(sparse.transpose(), dense), "left is 2x3");
    assertRefused(ElementTypeException.class, () -> scope.withValues(sparse, scope.range(2)), "i64");
  }
}
