package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import java.util.List;
import org.junit.jupiter.api.Test;

class MatchTest {
  @Test
  void oneToOneTakesTheBestScoreFirstAndOrdersByLeft() {
    List<Match> candidates =
        List.of(new Match(2, 0, 0.95f), new Match(0, 0, 0.9f), new Match(0, 1, 0.5f), new Match(2, 1, 0.8f));
    assertThat(Match.oneToOne(candidates)).containsExactly(new Match(0, 1, 0.5f), new Match(2, 0, 0.95f));
  }

  @Test
  void oneToOneBreaksTiesByLeftThenRightIndex() {
    List<Match> candidates = List.of(new Match(1, 3, 1), new Match(0, 4, 1), new Match(0, 3, 1));
    assertThat(Match.oneToOne(candidates)).containsExactly(new Match(0, 3, 1));
  }

  @Test
  void oneToOneTakesNoMatchesAndTheLargestIndices() {
    Match last = new Match(Integer.MAX_VALUE, Integer.MAX_VALUE, 1);
    assertThat(Match.oneToOne(List.of())).isEmpty();
    assertThat(Match.oneToOne(List.of(last))).containsExactly(last);
  }

  @Test
  void negativeIndicesAndNanScoresAreRefused() {
    assertThatIndexOutOfBoundsException().isThrownBy(() -> new Match(-1, 0, 1)).withMessageContaining("left");
    assertThatIndexOutOfBoundsException().isThrownBy(() -> new Match(0, -1, 1)).withMessageContaining("right");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Match.oneToOne(List.of(new Match(0, 0, Float.NaN))))
        .withMessageContaining("NaN");
  }

  @Test
  void metricsAndQueriesDescribeThemselves() {
    assertThat(Distance.levenshtein()).hasToString("Levenshtein distance");
    assertThat(Similarity.levenshtein()).hasToString("Levenshtein similarity");
    assertThat(Similarity.mongeElkan().atLeast(0.8)).hasToString("Monge-Elkan similarity >= 0.8");
    assertThat(Similarity.jaroWinkler().best(3)).hasToString("Jaro-Winkler similarity >= 0.0, best 3");
    assertThat(Normalization.none()).hasToString("none");
  }
}
