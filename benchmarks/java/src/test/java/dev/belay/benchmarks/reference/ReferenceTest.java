package dev.belay.benchmarks.reference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.within;

import dev.belay.Match;
import dev.belay.NetworkPart;
import dev.belay.benchmarks.reference.Verify.WrongResultException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ReferenceTest {
  @Test
  void oneWrongElementOfAProductIsFound() {
    int size = 64;
    SplittableRandom random = new SplittableRandom(1);
    double[] left = random.doubles(size * size, -1, 1).toArray();
    double[] right = random.doubles(size * size, -1, 1).toArray();
    float[] product = new float[size * size];
    for (int i = 0; i < product.length; i++) {
      for (int k = 0; k < size; k++) {
        product[i] += (float) (left[i / size * size + k] * right[k * size + i % size]);
      }
    }
    Runnable check = () -> Products.verify(size, left, right, i -> product[i], Math.ulp(1f));

    check.run();
    product[1234] += 0.01f;
    assertThatExceptionOfType(WrongResultException.class).isThrownBy(check::run);
  }

  @Test
  void levenshteinCountsCodePoints() {
    assertThat(Levenshtein.distance("kitten", "sitting")).isEqualTo(3);
    assertThat(Levenshtein.distance("", "abc")).isEqualTo(3);
    assertThat(Levenshtein.distance("a" + Character.toString(0x1F600), "a")).isEqualTo(1);
  }

  @Test
  void aMissingExtraOrMisscoredMatchIsFound() {
    List<String> left = List.of("Grey matter", "nerve");
    List<String> right = List.of("bone", "matter_gray");
    Match pair = new Match(0, 1, 0.875f);

    MongeElkan.verify(List.of(pair), left, right, 0.8);
    List<List<Match>> wrong =
        List.of(
            List.of(),
            List.of(pair, new Match(1, 0, 0.9f)),
            List.of(new Match(0, 1, 0.87f)),
            List.of(new Match(1, 1, 0.875f)));
    for (List<Match> matches : wrong) {
      assertThatExceptionOfType(WrongResultException.class)
          .isThrownBy(() -> MongeElkan.verify(matches, left, right, 0.8));
    }
  }

  @Test
  void aJoinMustHoldItsPlantedPairsOnceAndNothingBelowTheThreshold() {
    List<String> left = List.of("abcde", "fghij");
    List<String> right = List.of("fgxxj", "abxde");
    Map<Integer, Integer> planted = Map.of(0, 1, 1, 0);
    Match pair = new Match(0, 1, 0.8f);

    LevenshteinMatches.verifyJoin(List.of(pair), left, right, planted, 0.8);
    List<List<Match>> wrong =
        List.of(List.of(), List.of(pair, pair), List.of(pair, new Match(1, 0, 0.6f)), List.of(new Match(0, 1, 0.9f)));
    for (List<Match> matches : wrong) {
      assertThatExceptionOfType(WrongResultException.class)
          .isThrownBy(() -> LevenshteinMatches.verifyJoin(matches, left, right, planted, 0.8));
    }
  }

  @Test
  void aSearchMustGiveTheBestNamesWithTiesByIndex() {
    List<String> names = List.of("abxx", "abcx", "xbcd");
    List<Match> best = List.of(new Match(0, 1, 0.75f), new Match(0, 2, 0.75f));

    LevenshteinMatches.verifyBest(best, "abcd", names);
    LevenshteinMatches.verifyPlausible(best, 2, "abcd", names, 2);
    assertThatExceptionOfType(WrongResultException.class)
        .isThrownBy(() -> LevenshteinMatches.verifyBest(List.of(best.get(1), best.get(0)), "abcd", names));
    assertThatExceptionOfType(WrongResultException.class)
        .isThrownBy(() -> LevenshteinMatches.verifyPlausible(List.of(new Match(0, 0, 0.5f)), 1, "abcd", names, 2));
  }

  @Test
  void aPerceptronsWeightsLieNeuronByNeuron() {
    // With this slope the activation is tanh.
    Perceptron perceptron = new Perceptron(List.of(2, 2), 2);
    double error = perceptron.error(new float[] {0, 1, 0, 0}, new float[][] {{3, 1}}, new float[][] {{1, 1}});

    assertThat(error).isCloseTo((Math.pow(Math.tanh(1) - 1, 2) + 1) / 2, within(1e-12));
  }

  @Test
  void gatesWithZeroWeightsAreOne() {
    Map<NetworkPart, float[]> parts = new EnumMap<>(NetworkPart.class);
    for (NetworkPart part : NetworkPart.values()) {
      parts.put(part, new float[1]);
    }
    parts.put(NetworkPart.CELL_STATE, new float[] {-1});
    parts.put(NetworkPart.READOUT, new float[] {2, 6});

    assertThat(SummedGate.step(parts, new float[] {5})).containsExactly(new double[] {1, 3}, within(1e-12));
  }
}
