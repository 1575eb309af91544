package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A query as a value, which needs no context. */
class MatchQueryTest {
  private static final MatchQuery QUERY = Similarity.jaroWinkler().atLeast(0.9).best(3).withMaxMatches(70);

  @Test
  void aQueryGivesBackWhatWasSetAndZeroForTheRest() {
    assertThat(QUERY.similarity()).isEqualTo(Similarity.jaroWinkler());
    assertThat(QUERY.threshold()).isEqualTo(0.9);
    assertThat(QUERY.bestCount()).isEqualTo(3);
    assertThat(QUERY.maxMatches()).isEqualTo(70);

    assertThat(Similarity.osa().best(1).threshold()).isZero();
    assertThat(Similarity.osa().atLeast(0.5).bestCount()).isZero();
    assertThat(Similarity.osa().atLeast(0.5).maxMatches()).isZero();
  }

  @Test
  void queriesThatDifferInAnyOneWayAreNotEqual() {
    MatchQuery otherMetric = Similarity.jaro().atLeast(0.9).best(3).withMaxMatches(70);
    assertThat(List.of(otherMetric, QUERY.atLeast(0.8), QUERY.best(4), QUERY.withMaxMatches(71))).doesNotContain(QUERY);
  }

  @Test
  void queriesAndNormalisationsAreEqualAfterSerialization() throws IOException, ClassNotFoundException {
    for (Object value : List.of(QUERY, Similarity.tokenJaccard(), Normalization.words().droppingAccents())) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
        out.writeObject(value);
      }
      try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
        assertThat(in.readObject()).isEqualTo(value).hasSameHashCodeAs(value);
      }
    }
  }
}
