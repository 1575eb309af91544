package dev.belay.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.samples.Churn.Agreement;
import org.junit.jupiter.api.Test;

class AgreementTest {
  private final Agreement agreement = new Agreement(0.01);

  @Test
  void oneOutputBeyondTheToleranceSpoilsTheRun() {
    assertThat(agreement.add(Agreement.difference(new float[] {1, 2}, new double[] {1, 2.005}))).isTrue();
    assertThat(agreement.isComplete()).isTrue();
    assertThat(agreement.add(Agreement.difference(new float[] {1, 2}, new double[] {1.5, 2}))).isFalse();
    assertThat(agreement.isComplete()).isFalse();
    assertThat(agreement.agreeing()).isEqualTo(1);
    assertThat(agreement.largestDifference()).isEqualTo(0.5);
  }

  @Test
  void aNanNeverAgrees() {
    assertThat(agreement.add(Agreement.difference(new float[] {Float.NaN, 2}, new double[] {1, 2}))).isFalse();
    assertThat(agreement.isComplete()).isFalse();
  }
}
