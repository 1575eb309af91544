package dev.belay.benchmarks.workloads;

import dev.belay.Context;
import dev.belay.Match;
import dev.belay.MatchQuery;
import dev.belay.Normalization;
import dev.belay.Similarity;
import dev.belay.StringSet;
import dev.belay.benchmarks.checks.LevenshteinMatches;
import dev.belay.benchmarks.harness.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * A service: 200 threads each search a prepared set for one misspelt name after another, and take the best five by
 * Levenshtein similarity. The set has 2,000,000 names on a GPU, 100,000 on the CPU.
 *
 * <p>The threads are not JMH's, for the reason that {@link NetworkChurn} gives. Both figures come from one unbroken
 * stretch of searches, since a search may last much of an iteration.
 */
public final class NameSearch {
  private static final int THREADS = 200;
  private static final int BEST = 5;
  private static final int MISSPELLINGS = 2;
  private static final MatchQuery QUERY = Similarity.levenshtein().best(BEST);

  /** For each thread. Without a minimum, compiling kernels could take up the whole warm-up. */
  private static final int MIN_SEARCHES = 5;

  /** Few, because the reference needs seconds of CPU time to find one query's best names. */
  private static final int FULLY_CHECKED_SEARCHES = 4;

  private final SplittableRandom random;
  private final List<String> names;
  private final StringSet set;

  /**
   * What was measured.
   *
   * @param queriesPerSecond of all threads together
   * @param p99Seconds the time within which 99% of the searches returned
   */
  public record Result(double queriesPerSecond, double p99Seconds) {}

  /** The query is a misspelling of the name at the index {@code source}. */
  private record Search(int source, String query, List<Match> matches, long nanoseconds) {}

  private NameSearch(Context context) {
    random = new SplittableRandom(1);
    names = RandomData.strings(random, context.device().isGpu() ? 2_000_000 : 100_000, 8, 32);
    set = context.scope().strings(names, Normalization.none());
  }

  /** Times the searches, and checks their matches. */
  public static Result measure(Settings settings) throws InterruptedException, ExecutionException {
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try (Context context = Context.open(settings.device())) {
      NameSearch service = new NameSearch(context);
      service.serve(pool, settings.effort().warmUpTime());
      long start = System.nanoTime();
      List<Search> searches = service.serve(pool, settings.effort().measuringTime());
      double seconds = (System.nanoTime() - start) / 1e9;
      service.verify(searches);
      long[] latencies = searches.stream().mapToLong(Search::nanoseconds).sorted().toArray();
      return new Result(searches.size() / seconds, latencies[(int) Math.ceil(0.99 * latencies.length) - 1] / 1e9);
    } finally {
      pool.shutdownNow();
    }
  }

  private List<Search> serve(ExecutorService pool, Duration time) throws InterruptedException, ExecutionException {
    long end = System.nanoTime() + time.toNanos();
    List<Callable<List<Search>>> clients = new ArrayList<>();
    for (int i = 0; i < THREADS; i++) {
      SplittableRandom own = random.split();
      clients.add(() -> searchUntil(end, own));
    }
    List<Search> searches = new ArrayList<>();
    for (Future<List<Search>> client : pool.invokeAll(clients)) {
      searches.addAll(client.get());
    }
    return searches;
  }

  private List<Search> searchUntil(long end, SplittableRandom own) {
    List<Search> searches = new ArrayList<>();
    while (searches.size() < MIN_SEARCHES || System.nanoTime() - end < 0) {
      int source = own.nextInt(names.size());
      String query = RandomData.edited(own, names.get(source), MISSPELLINGS);
      long start = System.nanoTime();
      List<Match> matches = set.search(query, QUERY);
      searches.add(new Search(source, query, matches, System.nanoTime() - start));
    }
    return searches;
  }

  private void verify(List<Search> searches) {
    for (Search search : searches) {
      LevenshteinMatches.verifyPlausible(search.matches(), BEST, search.query(), names, search.source());
    }
    for (int index : Sample.spreadOver(searches.size(), FULLY_CHECKED_SEARCHES)) {
      LevenshteinMatches.verifyBest(searches.get(index).matches(), searches.get(index).query(), names);
    }
  }
}
