package dev.belay.reference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.belay.reference.PlainPerceptron.Layer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Results that can be worked out on paper. */
class ReferenceTest {
  @Test
  void levenshteinCountsCodePoints() {
    assertThat(PlainStrings.levenshtein("kitten", "sitting")).isEqualTo(3);
    assertThat(PlainStrings.levenshtein("", "abc")).isEqualTo(3);
    assertThat(PlainStrings.levenshtein("a" + Character.toString(0x1F600), "a")).isEqualTo(1);
  }

  @Test
  void mongeElkanIsTheMeanOfBothDirections() {
    assertThat(PlainStrings.mongeElkan("abcd wxyz", "abcx")).isEqualTo((0.75 / 2 + 0.75) / 2);
    assertThat(PlainStrings.mongeElkan("", " ")).isEqualTo(1);
    assertThat(PlainStrings.mongeElkan("", "a")).isZero();
  }

  @Test
  void matchesComeBestFirstWithTiesByIndex() {
    List<String> right = List.of("abcx", "axxx", "abcd", "xbcd");
    assertThat(PlainStrings.matches(List.of("abcd"), right, 0.75, (i, j, score) -> i + " " + j + " " + score))
        .containsExactly("0 2 1.0", "0 0 0.75", "0 3 0.75");
  }

  @Test
  void aPerceptronsWeightsLieNeuronByNeuron() {
    // With this slope the activation is tanh.
    PlainPerceptron perceptron = new PlainPerceptron(new Layer(2, false, PlainPerceptron.bipolarSigmoid(2)));
    double error = perceptron.sumOfSquares(new float[] {0, 1, 0, 0}, new float[][] {{3, 1}}, new float[][] {{1, 1}});

    assertThat(error).isCloseTo(Math.pow(Math.tanh(1) - 1, 2) + 1, within(1e-12));
  }

  @Test
  void summedGatesWithZeroWeightsAreOne() {
    Map<String, float[]> parts = Map.of("CELL_STATE", new float[] {-1}, "READOUT", new float[] {2, 6});
    PlainNetwork network =
        PlainNetwork.ofRowMajor(new PlainShape("SUMMED_GATE", 1, 1, 2), part -> parts.getOrDefault(part, new float[1]));

    assertThat(network.step(new float[] {5})).containsExactly(new double[] {1, 3}, within(1e-12));
  }
}
