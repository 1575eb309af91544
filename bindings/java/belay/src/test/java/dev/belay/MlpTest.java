package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.belay.reference.Plain;
import dev.belay.reference.PlainPerceptron;
import dev.belay.reference.PlainPerceptron.Layer;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MlpTest extends OnEachDevice {
  /** Every activation, with and without biases. {@link #PLAIN} spells the same out. */
  private static final Mlp MLP =
      Mlp.withInputs(3)
          .biasedLayer(6, Activation.relu())
          .layer(5, Activation.bipolarSigmoid(3))
          .biasedLayer(4, Activation.tanh())
          .layer(3, Activation.sigmoid())
          .biasedLayer(2, Activation.linear());

  private static final PlainPerceptron PLAIN =
      new PlainPerceptron(
          new Layer(6, true, x -> Math.max(x, 0)),
          new Layer(5, false, PlainPerceptron.bipolarSigmoid(3)),
          new Layer(4, true, Math::tanh),
          new Layer(3, false, Plain::logistic),
          new Layer(2, true, x -> x));

  private static final int WEIGHTS = 6 * 4 + 5 * 6 + 4 * 6 + 3 * 4 + 2 * 4;
  private static final int ROWS = 11;

  private final Random random = new Random(1);
  private final float[][] candidates = Plain.uniformRows(random, 7, WEIGHTS);
  private final float[][] inputs = Plain.uniformRows(random, ROWS, 3);
  private final float[][] targets = Plain.uniformRows(random, ROWS, 2);

  @Test
  void predictsFromARowOrAColumnOfWeights() {
    MatrixView row = scope.matrix(candidates).sliceRows(4, 1);
    float[][] outputs = scope.predict(MLP, row, scope.matrix(inputs)).toFloatRows();
    for (int i = 0; i < ROWS; i++) {
      assertThat(Plain.widen(outputs[i])).containsExactly(PLAIN.predict(candidates[4], inputs[i]), within(2e-5));
    }
    assertThat(scope.predict(MLP, scope.column(candidates[4]), scope.matrix(inputs)).toFloatRows()).isEqualTo(outputs);
  }

  @ParameterizedTest
  @EnumSource
  void scoresEachCandidate(Loss loss) {
    double scale = loss == Loss.HALF_SUM_OF_SQUARES ? 0.5 : 1.0 / (2 * ROWS);
    double[] expected =
        Stream.of(candidates).mapToDouble(weights -> scale * PLAIN.sumOfSquares(weights, inputs, targets)).toArray();
    assertThat(Plain.widen(errors(MLP, scope.matrix(candidates), loss))).containsExactly(expected, within(2e-4));
  }

  @Test
  void coarseActivationsGiveNearlyTheSameErrors() {
    Matrix weights = scope.matrix(candidates);
    assertThat(errors(MLP.withCoarseActivations(), weights, Loss.MEAN_SQUARE))
        .containsExactly(errors(MLP, weights, Loss.MEAN_SQUARE), within(0.02f));
  }

  @Test
  void anErrorDoesNotDependOnTheOtherCandidates() {
    Matrix weights = scope.matrix(candidates);
    float alone = errors(MLP, weights.sliceRows(5, 1), Loss.MEAN_SQUARE)[0];
    scope.set(weights, 4, WEIGHTS - 1, Double.NaN);
    float[] together = errors(MLP, weights, Loss.MEAN_SQUARE);
    assertThat(together[4]).isNaN();
    assertThat(together[5]).isEqualTo(alone);
  }

  @Test
  void matricesThatDoNotFitAreRefusedWithBothSizes() {
    Matrix weights = scope.matrix(candidates);
    Matrix x = scope.matrix(inputs);
    Matrix y = scope.matrix(targets);
    Loss loss = Loss.MEAN_SQUARE;
    assertRefused(ShapeException.class, () -> errors(MLP, weights.sliceColumns(0, 97), loss), "97", "98");
    assertRefused(ShapeException.class, () -> scope.errors(MLP, weights, y, x, loss), "2", "3");
    assertRefused(ShapeException.class, () -> scope.errors(MLP, weights, x, y.sliceRows(0, 10), loss), "10", "11");
    assertRefused(ShapeException.class, () -> scope.predict(MLP, weights, x), "7x98");
    assertRefused(ElementTypeException.class, () -> scope.predict(MLP, scope.column(new double[WEIGHTS]), x), "f64");
  }

  @Test
  void anArchitectureWithNoLayersIsRefused() {
    Matrix x = scope.matrix(inputs);
    assertRefused(ShapeException.class, () -> scope.predict(Mlp.withInputs(3), x, x), "0 layers", "at least 1");
  }

  private float[] errors(Mlp mlp, MatrixView weights, Loss loss) {
    return scope.errors(mlp, weights, scope.matrix(inputs), scope.matrix(targets), loss).toFloatArray();
  }
}
