package dev.belay.benchmarks.workloads;

import dev.belay.Context;
import dev.belay.Match;
import dev.belay.MatchQuery;
import dev.belay.Normalization;
import dev.belay.Scope;
import dev.belay.Similarity;
import dev.belay.StringSet;
import dev.belay.benchmarks.checks.Verify;
import dev.belay.benchmarks.harness.Measurement;
import dev.belay.benchmarks.harness.Settings;
import dev.belay.benchmarks.harness.SkippedException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** One half of the {@link PlaceNames} against the other, with {@link Normalization#words}. */
public final class PlaceJoins {
  private static final Normalization WORDS = Normalization.words();
  private static final int CHECKS = 6;
  private static final double TOLERANCE = 1e-6;

  private PlaceJoins() {}

  private record Sets(Scope scope, StringSet left, StringSet right) {
    Sets(Scope scope, PlaceNames names) {
      this(scope, scope.strings(names.left(), WORDS), scope.strings(names.right(), WORDS));
    }

    List<Match> match(MatchQuery query) {
      return scope.match(left, right, query);
    }
  }

  /** Returns how many times a second both sets are prepared. */
  public static double prepare(Settings settings) throws IOException, SkippedException {
    return fromStrings(settings, (sets, isWarmUp) -> sets.scope().context().await());
  }

  /** Returns how many times a second both sets are prepared and joined by n-gram cosine. */
  public static double cosineJoin(Settings settings) throws IOException, SkippedException {
    MatchQuery query = Similarity.ngramCosine().atLeast(0.8);
    return fromStrings(
        settings,
        (sets, isWarmUp) -> {
          List<Match> matches = sets.match(query);
          if (isWarmUp) {
            verify(sets, query, matches);
          }
        });
  }

  /** Returns the measurement of a join of the prepared sets. */
  public static Measurement join(MatchQuery query) {
    return settings -> {
      PlaceNames names = PlaceNames.read();
      try (Context context = Context.open(settings.device())) {
        Sets sets = new Sets(context.scope(), names);
        verify(sets, query, sets.match(query));
        return PlaceNames.callsPerSecond(settings, () -> sets.match(query));
      }
    };
  }

  private static double fromStrings(Settings settings, BiConsumer<Sets, Boolean> use)
      throws IOException, SkippedException {
    PlaceNames names = PlaceNames.read();
    try (Context context = Context.open(settings.device())) {
      try (Scope scope = context.scope()) {
        use.accept(new Sets(scope, names), true);
      }
      return PlaceNames.callsPerSecond(
          settings,
          () -> {
            try (Scope scope = context.scope()) {
              use.accept(new Sets(scope, names), false);
            }
          });
    }
  }

  /**
   * Scores some left names against every right one through index pairs, which no filter prunes. Half of those names are
   * known to have a match.
   */
  private static void verify(Sets sets, MatchQuery query, List<Match> matches) {
    int rights = sets.right().size();
    int[] names =
        IntStream.range(0, CHECKS)
            .flatMap(i -> IntStream.of(i * (rights / CHECKS), matches.get(i * (matches.size() / CHECKS)).left()))
            .toArray();
    int[] lefts = new int[names.length * rights];
    Arrays.setAll(lefts, pair -> names[pair / rights]);
    int[] others = IntStream.range(0, lefts.length).map(pair -> pair % rights).toArray();
    float[] scores =
        sets.scope().pairedSimilarities(sets.left(), sets.right(), lefts, others, query.similarity()).toFloatArray();

    for (int row = 0; row < names.length; row++) {
      int name = names[row];
      List<Match> expected =
          IntStream.range(row * rights, (row + 1) * rights)
              .filter(pair -> scores[pair] >= query.threshold() - TOLERANCE)
              .mapToObj(pair -> new Match(name, others[pair], scores[pair]))
              .sorted(Comparator.comparingDouble(match -> -match.score()))
              .limit(query.bestCount() == 0 ? rights : query.bestCount())
              .toList();
      List<Match> actual = matches.stream().filter(match -> match.left() == name).toList();
      Verify.that(actual.equals(expected), () -> "name %d matches %s, not %s".formatted(name, actual, expected));
    }
  }
}
