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
import dev.belay.benchmarks.harness.Median;
import dev.belay.benchmarks.harness.Settings;
import dev.belay.benchmarks.harness.SkippedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/**
 * A million real place names in many scripts, shuffled and cut into two halves, with {@link Normalization#words}.
 *
 * <p>One call can outlast all of JMH's iterations, so this keeps its own schedule: one call to warm up, then calls
 * until the measuring time is spent.
 */
public final class PlaceNames {
  private static final String DATA_VARIABLE = "BELAY_DATA_DIR";
  private static final String FILE = "places/places.txt.gz";

  private static final int CHECKS = 12;
  private static final double TOLERANCE = 1e-6;

  private final List<String> left;
  private final List<String> right;

  private PlaceNames() throws IOException, SkippedException {
    String folder = System.getenv(DATA_VARIABLE);
    if (folder == null || !Files.exists(Path.of(folder, FILE))) {
      throw new SkippedException("set %s to a folder that holds %s".formatted(DATA_VARIABLE, FILE));
    }
    List<String> names;
    try (InputStream in = new GZIPInputStream(Files.newInputStream(Path.of(folder, FILE)))) {
      names = new ArrayList<>(new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().toList());
    }
    Collections.shuffle(names, new Random(1));
    int half = names.size() / 2;
    left = names.subList(0, half);
    right = names.subList(half, 2 * half);
  }

  /** Returns how many times a second both sets are prepared. */
  public static double prepare(Settings settings) throws IOException, SkippedException {
    PlaceNames names = new PlaceNames();
    try (Context context = Context.open(settings.device())) {
      return speedOf(
          settings,
          () -> {
            try (Scope scope = context.scope()) {
              scope.strings(names.left, Normalization.words());
              scope.strings(names.right, Normalization.words());
              context.await();
            }
          });
    }
  }

  /** Returns the measurement of a join of the prepared sets, which also checks some names' matches. */
  public static Measurement join(Similarity metric, double threshold) {
    return settings -> joinsPerSecond(settings, metric, threshold);
  }

  private static double joinsPerSecond(Settings settings, Similarity metric, double threshold)
      throws IOException, SkippedException {
    PlaceNames names = new PlaceNames();
    MatchQuery query = metric.atLeast(threshold);
    try (Context context = Context.open(settings.device());
        Scope scope = context.scope()) {
      StringSet left = scope.strings(names.left, Normalization.words());
      StringSet right = scope.strings(names.right, Normalization.words());
      List<Match> matches = scope.match(left, right, query);
      // Half of the names that are checked are known to have matches.
      for (int turn = 0; turn < CHECKS; turn++) {
        int any = turn * (left.size() / CHECKS);
        int matched = matches.get(turn * (matches.size() / CHECKS)).left();
        for (int name : new int[] {any, matched}) {
          verify(matches, name, names.scoresOf(name, scope, right, metric), threshold);
        }
      }
      return speedOf(settings, () -> scope.match(left, right, query));
    }
  }

  /** Returns a row of the matrix of scores, which uses no index. */
  private float[] scoresOf(int name, Scope outer, StringSet rightSet, Similarity metric) {
    try (Scope scope = outer.scope()) {
      StringSet one = scope.strings(List.of(left.get(name)), Normalization.words());
      return scope.similarities(one, rightSet, metric).toFloatArray();
    }
  }

  private static void verify(List<Match> matches, int name, float[] scores, double threshold) {
    List<Match> expected =
        IntStream.range(0, scores.length)
            .filter(other -> scores[other] >= threshold - TOLERANCE)
            .mapToObj(other -> new Match(name, other, scores[other]))
            .sorted(Comparator.comparingDouble(match -> -match.score()))
            .toList();
    List<Match> actual = matches.stream().filter(match -> match.left() == name).toList();
    Verify.that(actual.equals(expected), () -> "name %d has the matches %s, not %s".formatted(name, actual, expected));
  }

  private static double speedOf(Settings settings, Runnable call) {
    call.run();
    DoubleStream.Builder seconds = DoubleStream.builder();
    long end = System.nanoTime() + settings.effort().measuringTime().toNanos();
    do {
      long start = System.nanoTime();
      call.run();
      seconds.add((System.nanoTime() - start) / 1e9);
    } while (System.nanoTime() - end < 0);
    return 1 / Median.of(seconds.build().toArray());
  }
}
