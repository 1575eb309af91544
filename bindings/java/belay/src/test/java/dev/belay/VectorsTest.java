package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class VectorsTest extends OnEachDevice {
  private Matrix left;
  private Matrix right;

  @BeforeEach
  void makeRows() {
    left = scope.matrix(new double[][] {{3, 4}, {0, -1}});
    right = scope.matrix(new double[][] {{0, 0}, {3, 4}, {8, 6}});
  }

  @Test
  void aDotProductTakesRowsOrColumnsOfOneLength() {
    assertThat(scope.dot(left.sliceRows(0, 1), scope.column(10.0, 1.0)).toDouble()).isEqualTo(34);
    assertRefused(ShapeException.class, () -> scope.dot(scope.column(1.0, 2.0), right), "2x1", "3x2");
  }

  @Test
  void eachMetricComparesEveryLeftRowWithEveryRightRow() {
    assertThat(scope.compareRows(left, right, VectorMetric.DOT).toDoubleRows())
        .isEqualTo(new double[][] {{0, 25, 48}, {0, -4, -6}});
    assertThat(scope.compareRows(left, right, VectorMetric.COSINE).toDoubleArray())
        .containsExactly(new double[] {0, 1, 0.96, 0, -0.8, -0.6}, within(1e-12));
    assertThat(scope.compareRows(left, right, VectorMetric.EUCLIDEAN).toDoubleArray())
        .containsExactly(new double[] {5, 0, Math.sqrt(29), 1, Math.sqrt(34), Math.sqrt(113)}, within(1e-12));
  }

  @Test
  void theNearestRowsComeBestFirst() {
    Neighbors byDot = scope.nearestRows(left, right, VectorMetric.DOT, 2);
    assertThat(byDot.indices().toLongRows()).isEqualTo(new long[][] {{2, 1}, {0, 1}});
    assertThat(byDot.scores().toDoubleRows()).isEqualTo(new double[][] {{48, 25}, {0, -4}});
    assertThat(scope.nearestRows(left, right, VectorMetric.EUCLIDEAN, 2).indices().toLongRows())
        .isEqualTo(new long[][] {{1, 0}, {0, 1}});
  }

  @Test
  void bothMatricesOfNeighborsBelongToTheScope() {
    Neighbors neighbors;
    try (Scope inner = scope.scope()) {
      neighbors = inner.nearestRows(left, right, VectorMetric.DOT, 1);
    }
    assertRefused(ClosedException.class, neighbors.indices()::toLongArray, "closed");
    assertRefused(ClosedException.class, neighbors.scores()::toDoubleArray, "closed");
  }

  @Test
  void rowsMustBeEquallyLongAndEnough() {
    assertRefused(ShapeException.class, () -> scope.compareRows(left, right.transpose(), VectorMetric.DOT), "2x3");
    assertRefused(ShapeException.class, () -> scope.nearestRows(left, right, VectorMetric.DOT, 4), "k is 4", "3x2");
    assertRefused(IllegalArgumentException.class, () -> scope.nearestRows(left, right, VectorMetric.DOT, -1), "k is");
  }
}
