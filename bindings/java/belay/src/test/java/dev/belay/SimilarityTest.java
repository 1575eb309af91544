package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Collections;
import java.util.List;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SimilarityTest extends OnEachDevice {
  private static final List<String> LEFT = List.of("kitten", "", "belay device", "rope ".repeat(30) + "end", "sling");
  private static final List<String> RIGHT =
      List.of("sitting", "device belay", "", "ropes ".repeat(25), "mitten", "kitten", "slings");

  /** What JNI's modified UTF-8, or counting in chars, would get wrong. */
  private static final List<String> AWKWARD =
      List.of("🧗", "🧗🪢", "🪢", "a\0b", "a\0c", "a", "\0", "\uD83E", "\uDDD7", "\uDDD7\uD83E", "x\uD83E", "�", "绳索");

  @Test
  void distancesHaveARowForEachLeftString() {
    Matrix distances = scope.distances(plain(LEFT), plain(RIGHT), Distance.levenshtein());
    assertThat(distances.toString()).startsWith("5x7 i32 matrix on " + deviceId);
    assertThat(distances.toIntArray()).isEqualTo(expectedDistances(LEFT, RIGHT));
  }

  @Test
  void distancesGoIntoAnyIntegerViewThatCanHoldThem() {
    Matrix target = scope.zeros(ElementType.U8, RIGHT.size(), LEFT.size());
    scope.distancesInto(target.transpose(), plain(LEFT), plain(RIGHT), Distance.levenshtein());
    byte[] bytes = target.toByteArray();
    assertThat(IntStream.range(0, bytes.length).map(i -> Byte.toUnsignedInt(bytes[i])).toArray())
        .isEqualTo(expectedDistances(RIGHT, LEFT));
  }

  @Test
  void levenshteinSimilarityFollowsItsDefinition() {
    Matrix scores = scope.similarities(plain(LEFT), plain(RIGHT), Similarity.levenshtein());
    assertThat(scores.toString()).startsWith("5x7 f32 matrix on " + deviceId);
    assertScores(scores, LEFT, RIGHT, Plain::levenshteinSimilarity);
  }

  @Test
  void mongeElkanFollowsItsDefinition() {
    Matrix scores = scope.zeros(ElementType.F32, LEFT.size(), RIGHT.size());
    scope.similaritiesInto(scores, plain(LEFT), plain(RIGHT), Similarity.mongeElkan());
    assertScores(scores, LEFT, RIGHT, Plain::mongeElkan);
  }

  @Test
  void emojiNulAndLoneSurrogatesAreOneCodePointEach() {
    StringSet set = plain(AWKWARD);
    assertThat(IntStream.range(0, set.size()).mapToObj(set::get)).containsExactlyElementsOf(AWKWARD);
    assertThat(scope.distances(set, set, Distance.levenshtein()).toIntArray())
        .isEqualTo(expectedDistances(AWKWARD, AWKWARD));
    assertScores(scope.similarities(set, set, Similarity.mongeElkan()), AWKWARD, AWKWARD, Plain::mongeElkan);
  }

  @Test
  void wordNormalisationKeepsOnlyFoldedWords() {
    StringSet set =
        scope.strings(List.of(" Upper_LIP (2)", "Straße ﬁn", "e\u0301", "a🧗b\0c\uD83Ed", "?!"), Normalization.words());
    assertThat(IntStream.range(0, set.size()).mapToObj(set::get))
        .containsExactly("upper lip 2", "strasse fin", "\u00e9", "a b c d", "");
    assertThat(set.normalization()).isSameAs(Normalization.words());
    assertThat(set).hasToString("5 strings (normalisation: words) on " + deviceId);
  }

  @Test
  void matchesAreOrderedByLeftThenBestScore() {
    List<Match> matches = scope.match(plain(LEFT), plain(RIGHT), Similarity.levenshtein().atLeast(5.0 / 6));
    assertThat(matches).extracting(Match::left).containsExactly(0, 0, 1, 4);
    assertThat(matches).extracting(Match::right).containsExactly(5, 4, 2, 6);
    assertThat(matches.get(1).score()).isCloseTo(5f / 6, within(1e-6f));
  }

  @Test
  void aMatchListIsAnUnmodifiableValueThatOutlivesItsContext() {
    List<Match> matches;
    try (Context own = Context.open(device);
        Scope inner = own.scope()) {
      StringSet set = inner.strings(List.of("a", "b"), Normalization.none());
      matches = inner.match(set, set, Similarity.mongeElkan().atLeast(1));
    }
    assertThat(matches).isEqualTo(List.of(new Match(0, 0, 1), new Match(1, 1, 1)));
    assertThatThrownBy(() -> matches.set(0, matches.get(1))).isInstanceOf(UnsupportedOperationException.class);
    assertThat(Match.oneToOne(matches)).isEqualTo(matches);
    assertThatIndexOutOfBoundsException().isThrownBy(() -> matches.get(2));
  }

  @Test
  void tooManyMatchesAreRefusedRatherThanCutShort() {
    StringSet set = plain(Collections.nCopies(700, "same"));
    MatchQuery query = Similarity.levenshtein().atLeast(1);
    List<Match> all = scope.match(set, set, query.withMaxMatches(490_000));
    assertThat(all).hasSize(490_000).endsWith(new Match(699, 699, 1));
    assertRefused(LimitException.class, () -> scope.match(set, set, query.withMaxMatches(489_999)), "489999");
    assertRefused(IllegalArgumentException.class, () -> query.withMaxMatches(0), "positive");
  }

  @Test
  void anEmptySetMatchesNothing() {
    StringSet empty = plain(List.of());
    assertThat(scope.match(empty, plain(RIGHT), Similarity.mongeElkan().atLeast(0))).isEmpty();
    assertThat(scope.distances(plain(LEFT), empty, Distance.levenshtein()).toIntArray()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(doubles = {-0.1, 80, Double.NaN})
  void aThresholdOutsideZeroToOneIsRefused(double threshold) {
    StringSet set = plain(LEFT);
    assertRefused(
        IllegalArgumentException.class,
        () -> scope.match(set, set, Similarity.levenshtein().atLeast(threshold)),
        "threshold");
  }

  @Test
  void setsThatWereNormalisedDifferentlyAreRefused() {
    StringSet words = scope.strings(LEFT, Normalization.words());
    assertRefused(
        IllegalArgumentException.class, () -> scope.distances(words, plain(RIGHT), Distance.levenshtein()), "normalis");
  }

  @Test
  void aTargetOfAnotherShapeOrTypeIsRefused() {
    StringSet left = plain(LEFT);
    StringSet right = plain(RIGHT);
    Matrix floats = scope.zeros(ElementType.F32, 5, 7);
    assertRefused(
        ShapeException.class, () -> scope.similaritiesInto(floats, right, left, Similarity.mongeElkan()), "5x7");
    assertRefused(
        ElementTypeException.class, () -> scope.distancesInto(floats, left, right, Distance.levenshtein()), "f32");
    assertThat(floats.toFloatArray()).containsOnly(0);
  }

  @Test
  void anIndexOutsideTheSetIsRefused() {
    StringSet set = plain(LEFT);
    assertRefused(IndexOutOfBoundsException.class, () -> set.get(9), "9", "5");
    assertRefused(IndexOutOfBoundsException.class, () -> set.get(-1), "index is negative: -1");
  }

  @Test
  void moreTextThanOneSetHoldsIsRefused() {
    List<String> strings = Collections.nCopies(1 << 12, "x".repeat(1 << 20));
    assertRefused(LimitException.class, () -> plain(strings), "4294967296 characters");
  }

  private StringSet plain(List<String> strings) {
    return scope.strings(strings, Normalization.none());
  }

  private static int[] expectedDistances(List<String> left, List<String> right) {
    return left.stream().flatMapToInt(a -> right.stream().mapToInt(b -> Plain.levenshtein(a, b))).toArray();
  }

  private static void assertScores(
      Matrix scores, List<String> left, List<String> right, ToDoubleBiFunction<String, String> metric) {
    double[] expected =
        left.stream().flatMapToDouble(a -> right.stream().mapToDouble(b -> metric.applyAsDouble(a, b))).toArray();
    assertThat(Plain.widen(scores.toFloatArray())).containsExactly(expected, within(1e-6));
  }
}
