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
