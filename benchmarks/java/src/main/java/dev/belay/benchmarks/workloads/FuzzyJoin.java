package dev.belay.benchmarks.workloads;

import dev.belay.Context;
import dev.belay.Match;
import dev.belay.Normalization;
import dev.belay.Scope;
import dev.belay.Similarity;
import dev.belay.StringSet;
import dev.belay.benchmarks.checks.LevenshteinMatches;
import dev.belay.benchmarks.harness.Median;
import dev.belay.benchmarks.harness.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * All pairs with a Levenshtein similarity of 0.8 or more, from two {@code List<String>} to the matches in Java:
 * 1,000,000 strings a side on a GPU, 20,000 on the CPU. One string in a hundred is a near-copy of one on the other
 * side.
 *
 * <p>One call can outlast all of JMH's iterations, so this keeps its own schedule: a smaller join to warm up, then
 * joins until the measuring time is spent.
 */
public final class FuzzyJoin {
  private static final double THRESHOLD = 0.8;
  private static final int STRINGS_PER_COPY = 100;
  private static final int WARM_UP_SHARE = 10;

  private final List<String> left;
  private final List<String> right;
  private final Map<Integer, Integer> planted = new HashMap<>();

  /**
   * What was measured.
   *
   * @param seconds the median time of a join
   * @param peakBytes the most device memory that the sets and the join's temporaries took
   */
  public record Result(double seconds, long peakBytes) {}

  private FuzzyJoin(int size) {
    SplittableRandom random = new SplittableRandom(1);
    left = RandomData.strings(random, size, 8, 32);
    right = new ArrayList<>(RandomData.strings(random, size, 8, 32));
    for (int place = 0; place < size; place += STRINGS_PER_COPY) {
      int source = random.nextInt(size);
      // Up to one edit more than the threshold allows, so that there are pairs on both sides of it.
      int edits = 1 + random.nextInt(left.get(source).length() / 5 + 1);
      right.set(place, RandomData.edited(random, left.get(source), edits));
      planted.put(source, place);
    }
  }

  /** Times the join, and checks its matches. */
  public static Result measure(Settings settings) {
    int size = settings.device().isGpu() ? 1_000_000 : 20_000;
    FuzzyJoin join = new FuzzyJoin(size);
    try (Context context = Context.open(settings.device())) {
      new FuzzyJoin(size / WARM_UP_SHARE).secondsOn(context);
      List<Double> seconds = new ArrayList<>();
      long end = System.nanoTime() + settings.effort().measuringTime().toNanos();
      do {
        seconds.add(join.secondsOn(context));
      } while (System.nanoTime() - end < 0);
      double median = Median.of(seconds.stream().mapToDouble(Double::doubleValue).toArray());
      return new Result(median, context.memoryStats().peakUsedBytes());
    }
  }

  private double secondsOn(Context context) {
    long start = System.nanoTime();
    List<Match> matches;
    try (Scope scope = context.scope()) {
      StringSet leftSet = scope.strings(left, Normalization.none());
      StringSet rightSet = scope.strings(right, Normalization.none());
      matches = scope.match(leftSet, rightSet, Similarity.levenshtein().atLeast(THRESHOLD));
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    LevenshteinMatches.verifyJoin(matches, left, right, planted, THRESHOLD);
    return seconds;
  }
}
