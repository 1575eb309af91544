package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecordTest extends OnEachDevice {
  private static final MatchQuery ANY = Similarity.levenshtein().atLeast(0);

  @Test
  void aFieldHasItsOwnMetricOrTheQuerys() {
    List<RecordField> fields =
        List.of(
            RecordField.of(words("Anna"), words("Anne", "Anna", "?")).weighted(3),
            RecordField.of(words("Bath Road"), words("Road", "", ""), Similarity.tokenJaccard()));
    List<Match> expected = List.of(new Match(0, 1, 1), new Match(0, 0, (3 * 0.75f + 0.5f) / 4));
    assertThat(scope.matchRecords(fields, ANY)).isEqualTo(expected);
    assertThat(scope.joinRecords(fields, ANY).nextBatch()).isEqualTo(expected);
  }

  @Test
  void matchesWithinRecordsMakeClusters() {
    List<RecordField> fields =
        List.of(
            RecordField.of(words("Anna", "Bert", "Anne", "Arne")),
            RecordField.of(words("York", "York", "", "Bath"), Similarity.jaro()));
    List<Match> matches = scope.matchRecordsWithin(fields, ANY.atLeast(0.75));
    assertThat(matches).containsExactly(new Match(0, 2, 0.75f), new Match(2, 3, 0.75f));
    assertThat(scope.joinRecordsWithin(fields, ANY.atLeast(0.75)).nextBatch()).isEqualTo(matches);
    assertThat(Match.clusters(matches, 5)).containsExactly(0, 1, 0, 0, 2);
    assertThat(Match.clusters(List.of(), 0)).isEmpty();
    assertThatIndexOutOfBoundsException().isThrownBy(() -> Match.clusters(matches, 3)).withMessageContaining("3 items");
  }

  @Test
  void mistakesNameTheirField() {
    RecordField one = RecordField.of(words("a"));
    assertThatThrownBy(() -> scope.matchRecords(List.of(one, RecordField.of(words("a", "b"))), ANY))
        .isInstanceOf(ShapeException.class)
        .hasMessageContaining("field 1 has 2 strings");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> scope.matchRecords(List.of(one.weighted(0)), ANY))
        .withMessageContaining("the weight of field 0 is 0");
    assertThatNullPointerException()
        .isThrownBy(() -> scope.matchRecords(Arrays.asList(one, null), ANY))
        .withMessage("field 1 is null");

    StringSet closed = words("a");
    closed.close();
    assertThatThrownBy(() -> scope.matchRecords(List.of(one, RecordField.of(closed)), ANY))
        .isInstanceOf(ClosedException.class)
        .hasMessageContaining("the left string set of field 1");
  }

  private StringSet words(String... strings) {
    return scope.strings(List.of(strings), Normalization.words());
  }
}
