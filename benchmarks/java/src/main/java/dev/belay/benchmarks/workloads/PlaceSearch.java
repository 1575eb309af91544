package dev.belay.benchmarks.workloads;

import dev.belay.Context;
import dev.belay.ContextOptions;
import dev.belay.Distance;
import dev.belay.Match;
import dev.belay.MatchQuery;
import dev.belay.Normalization;
import dev.belay.Scope;
import dev.belay.Similarity;
import dev.belay.StringSet;
import dev.belay.benchmarks.checks.Verify;
import dev.belay.benchmarks.harness.Settings;
import dev.belay.benchmarks.harness.SkippedException;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * One thread searches the {@link PlaceNames} for all names within two edits of a query, one query at a time. The
 * queries are names from the set. Belay's context has one thread too. Lucene is given the names as Belay has normalised
 * them, and neither's index build is timed.
 */
public final class PlaceSearch {
  static final int EDITS = 2;

  private static final int QUERIES = 300;
  private static final int CHECKS = 4;
  private static final int WARM_UPS = 2;

  private PlaceSearch() {}

  /** Returns Belay's searches a second. */
  public static double inBelay(Settings settings) throws IOException, SkippedException {
    MatchQuery query = Similarity.levenshtein().withinEdits(EDITS);
    return measure(settings, set -> wanted -> set.search(wanted, query).stream().mapToInt(Match::right).toArray());
  }

  /** Returns the searches a second of Lucene's FuzzyQuery. */
  public static double inLucene(Settings settings) throws IOException, SkippedException {
    try {
      return measure(settings, set -> new LuceneNames(IntStream.range(0, set.size()).mapToObj(set::get))::search);
    } catch (NoClassDefFoundError e) {
      throw new SkippedException("Lucene is not on the class path; a bundle leaves it out for its size");
    }
  }

  private static double measure(Settings settings, Function<StringSet, Function<String, int[]>> index)
      throws IOException, SkippedException {
    PlaceNames names = PlaceNames.read();
    try (Context context = Context.open(settings.device(), ContextOptions.defaults().withCpuThreads(1))) {
      Scope scope = context.scope();
      StringSet set = scope.strings(names.all(), Normalization.words());
      List<String> queries = IntStream.range(0, QUERIES).mapToObj(set::get).toList();
      Function<String, int[]> search = index.apply(set);
      Runnable searchAll = () -> queries.forEach(search::apply);
      IntStream.range(0, WARM_UPS).forEach(unused -> searchAll.run());

      for (String wanted : queries.subList(0, CHECKS)) {
        StringSet one = scope.strings(List.of(wanted), Normalization.words());
        int[] distances = scope.distances(one, set, Distance.levenshtein()).toIntArray();
        List<Integer> expected = IntStream.range(0, set.size()).filter(i -> distances[i] <= EDITS).boxed().toList();
        List<Integer> actual = IntStream.of(search.apply(wanted)).sorted().boxed().toList();
        Verify.that(actual.equals(expected), () -> "%s finds %s, not %s".formatted(wanted, actual, expected));
      }
      return QUERIES * PlaceNames.callsPerSecond(settings, searchAll);
    }
  }
}
