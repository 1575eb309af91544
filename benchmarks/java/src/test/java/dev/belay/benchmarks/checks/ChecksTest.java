package dev.belay.benchmarks.checks;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.belay.Match;
import dev.belay.benchmarks.checks.Verify.WrongResultException;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ChecksTest {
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
  void aMissingExtraOrMisscoredMatchIsFound() {
    List<String> left = List.of("Grey matter", "nerve");
    List<String> right = List.of("bone", "matter_gray");
    Match pair = new Match(0, 1, 0.875f);

    MongeElkanMatches.verify(List.of(pair), left, right, 0.8);
    List<List<Match>> wrong =
        List.of(
            List.of(),
            List.of(pair, new Match(1, 0, 0.9f)),
            List.of(new Match(0, 1, 0.87f)),
            List.of(new Match(1, 1, 0.875f)));
    for (List<Match> matches : wrong) {
      assertThatExceptionOfType(WrongResultException.class)
          .isThrownBy(() -> MongeElkanMatches.verify(matches, left, right, 0.8));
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
}
