package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belay.reference.Plain;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Mistakes that raw CUDA answers with corrupt memory, stray NaNs or an error far from the cause. */
class ClassicMistakesTest extends OnEachDevice {
  private final Random random = new Random(1);

  @Test
  void takingTheNeuronCountFromTheInputWeightsColumnsIsRefused() {
    Matrix inputWeights = scope.zeros(ElementType.F32, 17, 800);
    Matrix stateWeights = scope.zeros(ElementType.F32, 17, 17);
    Matrix state = scope.zeros(ElementType.F32, inputWeights.columns(), 1);
    assertRefused(ShapeException.class, () -> scope.matmul(stateWeights, state), "matmul", "17x17", "800x1");

    NetworkShape wrong = new NetworkShape(Cell.SUMMED_GATE, (int) inputWeights.columns(), 800, 3);
    Map<NetworkPart, HostArray> parts = Map.of(NetworkPart.U_IN, HostArray.of(new float[17 * 800]).columnMajor());
    assertRefused(ShapeException.class, () -> scope.network(wrong, parts), "800x800", "13600");
    assertThat(context.isHealthy()).isTrue();
  }

  @Test
  void swappingTheExtentsOfAProductIsRefusedAndHarmsNoNeighbour() {
    Matrix weights = scope.matrix(17, 800, Plain.uniform(random, 17 * 800));
    Matrix target = scope.column(Plain.counting(17));
    Matrix neighbour = scope.column(Plain.counting(800));

    assertThatThrownBy(() -> scope.matmul(weights, target))
        .isInstanceOf(ShapeException.class)
        .hasMessage(
            "matmul: left is 17x800 and right is 17x1; the left's columns (800) must equal the right's rows (17)");
    assertRefused(ShapeException.class, () -> scope.matmulInto(target, weights.transpose(), target), "17x1", "800x1");
    assertThat(target.toFloatArray()).isEqualTo(Plain.counting(17));
    assertThat(neighbour.toFloatArray()).isEqualTo(Plain.counting(800));
  }

  @Test
  void copyingFloatsIntoABufferOfIntsIsRefused() {
    DeviceBuffer layerSizes = scope.buffer(HostArray.of(new int[] {2, 6, 12, 3}));
    HostArray mistyped = HostArray.of(new float[] {2, 6, 12, 3});
    assertRefused(ElementTypeException.class, () -> scope.write(layerSizes, mistyped), "i32", "f32");
    assertThat(layerSizes.toIntArray()).containsExactly(2, 6, 12, 3);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 17, 144, 145, 146, 257, 512})
  void nansThatWereInMemoryNeverReachAProduct(int size) {
    double[][] left = Plain.wholeNumbers(random, size, size);
    double[][] right = Plain.wholeNumbers(random, size, size);
    double[][] expected = Plain.product(left, right);
    Matrix a = scope.matrix(left);
    Matrix b = scope.matrix(size, size, HostArray.of(Plain.transpose(right)).columnMajor());
    double[] nans = new double[size * size];
    Arrays.fill(nans, Double.NaN);

    Matrix target = scope.matrix(size, size, nans);
    scope.matmulInto(target, a, b);
    assertThat(target.toDoubleRows()).isEqualTo(expected);

    // The pool hands this memory to the next result of its size.
    scope.matrix(size, size, nans).close();
    assertThat(scope.matmul(a, b).toDoubleRows()).isEqualTo(expected);
  }
}
