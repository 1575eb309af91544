package dev.belay.soak;

import dev.belay.Distance;
import dev.belay.Join;
import dev.belay.Match;
import dev.belay.Normalization;
import dev.belay.RecordField;
import dev.belay.Scope;
import dev.belay.SearchIndex;
import dev.belay.Similarity;
import dev.belay.StringSet;
import dev.belay.reference.PlainStrings;
import dev.belay.soak.Family.Exercise;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Work on strings. */
final class StringFamilies {
  static final List<Family> ALL =
      List.of(
          new Family("string matrices", StringFamilies::matrices),
          new Family("joins", StringFamilies::joins),
          new Family("searches", StringFamilies::searches),
          new Family("records", StringFamilies::records),
          new Family("search indexes", StringFamilies::searchIndexes));

  /** Few symbols, so that matches and ties are common. The last takes two chars. */
  private static final int[] ALPHABET = "aabé🧗".codePoints().toArray();

  private static final int MAX_STRINGS = 12;
  private static final int MAX_WORDS = 3;
  private static final int MAX_WORD_LENGTH = 5;
  private static final double THRESHOLD = 0.5;

  private StringFamilies() {}

  private static Exercise matrices(Scope owner, RandomGenerator seed) {
    List<String> right = labels(seed);
    StringSet rightSet = owner.strings(right, Normalization.none());
    return (scope, random) -> {
      List<String> left = labels(random);
      StringSet leftSet = scope.strings(left, Normalization.none());
      if (random.nextBoolean()) {
        Expect.exactly(
            "the distances",
            scope.distances(leftSet, rightSet, Distance.levenshtein()).toIntArray(),
            left.stream().flatMapToInt(a -> right.stream().mapToInt(b -> PlainStrings.levenshtein(a, b))).toArray());
      } else {
        Expect.nearly(
            "the similarities",
            scope.similarities(leftSet, rightSet, Similarity.mongeElkan()).toFloatArray(),
            Table.of(left.size(), right.size(), (i, j) -> PlainStrings.mongeElkan(left.get(i), right.get(j))).values());
      }
    };
  }

  private static Exercise joins(Scope owner, RandomGenerator seed) {
    List<String> right = labels(seed);
    StringSet rightSet = owner.strings(right, Normalization.none());
    return (scope, random) -> {
      List<String> left = labels(random);
      StringSet leftSet = scope.strings(left, Normalization.none());
      Join join = scope.join(leftSet, rightSet, Similarity.levenshtein().atLeast(THRESHOLD));
      leftSet.close(); // A join outlives its sets.
      List<Match> matches = new ArrayList<>();
      while (!join.isDone()) {
        matches.addAll(join.nextBatch());
      }
      Expect.matches("the join", matches, PlainStrings.matches(left, right, THRESHOLD, Match::new));
    };
  }

  private static Exercise searches(Scope owner, RandomGenerator seed) {
    List<String> table = labels(seed);
    StringSet set = owner.strings(table, Normalization.none());
    return (scope, random) -> {
      String sought = label(random);
      int best = 1 + random.nextInt(MAX_STRINGS);
      Expect.matches(
          "the search",
          set.search(sought, Similarity.levenshtein().best(best)),
          PlainStrings.matches(List.of(sought), table, 0, Match::new).stream().limit(best).toList());
    };
  }

  /** The mean of two equal fields is the score of one. */
  private static Exercise records(Scope owner, RandomGenerator seed) {
    List<String> right = labels(seed);
    StringSet rightSet = owner.strings(right, Normalization.none());
    return (scope, random) -> {
      List<String> left = labels(random);
      RecordField field = RecordField.of(scope.strings(left, Normalization.none()), rightSet);
      Expect.matches(
          "the records",
          scope.matchRecords(List.of(field, field), Similarity.levenshtein().atLeast(THRESHOLD)),
          PlainStrings.matches(left, right, THRESHOLD, Match::new));
    };
  }

  /** The strings that come and go meanwhile match nothing that is sought. */
  private static Exercise searchIndexes(Scope owner, RandomGenerator seed) {
    List<String> table = labels(seed);
    SearchIndex index = owner.searchIndex(Normalization.none());
    long first = index.add(table);
    return (scope, random) -> {
      long passing = index.add("z".repeat(1 + random.nextInt(MAX_WORD_LENGTH)));
      String sought = label(random);
      List<SearchIndex.Hit> hits = index.search(sought, Similarity.levenshtein().atLeast(THRESHOLD));
      index.remove(passing);
      Expect.matches(
          "the hits",
          hits.stream().map(hit -> new Match(0, (int) (hit.id() - first), hit.score())).toList(),
          PlainStrings.matches(List.of(sought), table, THRESHOLD, Match::new));
    };
  }

  private static List<String> labels(RandomGenerator random) {
    return Stream.generate(() -> label(random)).limit(1 + random.nextInt(MAX_STRINGS)).toList();
  }

  private static String label(RandomGenerator random) {
    return Stream.generate(() -> word(random)).limit(1 + random.nextInt(MAX_WORDS)).collect(Collectors.joining(" "));
  }

  private static String word(RandomGenerator random) {
    int length = 1 + random.nextInt(MAX_WORD_LENGTH);
    return new String(random.ints(length, 0, ALPHABET.length).map(i -> ALPHABET[i]).toArray(), 0, length);
  }
}
