package dev.belay;

import static dev.belay.Factorization.CHOLESKY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class SolverTest extends OnEachDevice {
  @Test
  void aSystemIsSolvedByLuUnlessToldOtherwise() {
    Matrix coefficients = scope.matrix(new float[][] {{4, 0}, {2, 2}});
    Matrix rightSides = scope.column(8f, 6f);
    assertThat(scope.solve(coefficients, rightSides).toFloatArray()).containsExactly(2, 1);
    assertThat(scope.solve(coefficients, rightSides, CHOLESKY).toFloatArray()).containsExactly(1, 2);
    assertThat(scope.solve(coefficients.batch(1), rightSides.batch(1)).toFloatArray()).containsExactly(2, 1);
    assertThat(scope.solve(coefficients.batch(1), rightSides.batch(1), CHOLESKY).toFloatArray()).containsExactly(1, 2);
  }

  @Test
  void whatCannotBeSolvedIsNamed() {
    MatrixBatch items = scope.column(2f, -1f, 0f).batch(3);
    assertRefused(UnsolvableException.class, () -> scope.solve(items, items), "item 2", "singular");
    assertRefused(UnsolvableException.class, () -> scope.solve(items, items, CHOLESKY), "item 1", "positive definite");
    assertRefused(ShapeException.class, () -> scope.solve(scope.column(1f, 2f), scope.column(1f)), "2x1", "1x1");
    assertRefused(NullPointerException.class, () -> scope.solve(items, null), "rightSides");
  }

  @Test
  void matricesAreFittedAndDecomposed() {
    assumeRealHardware("a simulated card has no cuSOLVER");
    assertThat(scope.leastSquares(scope.column(1f, 1f, 1f), scope.column(1f, 2f, 6f)).toDouble()).isEqualTo(3);

    Eigensystem system = scope.eigenSymmetric(scope.matrix(new float[][] {{41, 0}, {12, 34}}));
    assertThat(system.values().toFloatRows()).isEqualTo(new float[][] {{25, 50}});
    assertThat(system.vectors().toFloatArray()).containsExactly(new float[] {-0.6f, 0.8f, 0.8f, 0.6f}, within(1e-7f));

    Svd svd = scope.svd(scope.matrix(new float[][] {{3, -4}}));
    assertThat(svd.u().toFloatRows()).isEqualTo(new float[][] {{-1}});
    assertThat(svd.singularValues().toFloatRows()).isEqualTo(new float[][] {{5}});
    assertThat(svd.vt().toFloatRows()).isEqualTo(new float[][] {{-0.6f, 0.8f}});
  }
}
