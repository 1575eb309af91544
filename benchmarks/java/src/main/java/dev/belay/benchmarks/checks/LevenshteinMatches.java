package dev.belay.benchmarks.checks;

import static dev.belay.reference.PlainStrings.levenshteinSimilarity;

import dev.belay.Match;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Checks matches by Levenshtein similarity, among more strings than plain code could compare in full. */
public final class LevenshteinMatches {
  private static final double TOLERANCE = 1e-6;

  private LevenshteinMatches() {}

  /**
   * Throws unless each match occurs once, has the right score and reaches the threshold, and each planted pair that
   * reaches it is among them.
   *
   * @param planted from a left index to the right index of its near-copy
   */
  public static void verifyJoin(
      List<Match> matches, List<String> left, List<String> right, Map<Integer, Integer> planted, double threshold) {
    Set<Map.Entry<Integer, Integer>> found = new HashSet<>();
    for (Match match : matches) {
      verifyScore(match, left.get(match.left()), right.get(match.right()));
      Verify.that(match.score() >= threshold - TOLERANCE, () -> match + " is below the threshold");
      Verify.that(found.add(Map.entry(match.left(), match.right())), () -> match + " comes twice");
    }
    for (Map.Entry<Integer, Integer> pair : planted.entrySet()) {
      String from = left.get(pair.getKey());
      String to = right.get(pair.getValue());
      boolean due = levenshteinSimilarity(from, to) >= threshold - TOLERANCE;
      Verify.that(!due || found.contains(pair), () -> "%s is not matched with %s".formatted(from, to));
    }
  }

  /**
   * Throws unless there are {@code count} correctly scored matches, and the first scores at least as well as the name
   * at {@code source}.
   */
  public static void verifyPlausible(List<Match> matches, int count, String query, List<String> names, int source) {
    Verify.that(matches.size() == count, () -> "%s has %d matches, not %d".formatted(query, matches.size(), count));
    matches.forEach(match -> verifyScore(match, query, names.get(match.right())));
    Verify.that(
        matches.get(0).score() >= levenshteinSimilarity(query, names.get(source)) - TOLERANCE,
        () -> "the search for %s missed %s".formatted(query, names.get(source)));
  }

  /** Throws unless the matches are the best of all the names, in order, with ties by index. */
  public static void verifyBest(List<Match> matches, String query, List<String> names) {
    double[] scores = names.parallelStream().mapToDouble(name -> levenshteinSimilarity(query, name)).toArray();
    for (Match match : matches) {
      int best = IntStream.range(0, scores.length).reduce((a, b) -> scores[b] > scores[a] ? b : a).orElseThrow();
      Verify.that(match.right() == best, () -> "for %s, name %d should come before %s".formatted(query, best, match));
      scores[best] = Double.NEGATIVE_INFINITY;
    }
  }

  private static void verifyScore(Match match, String from, String to) {
    double expected = levenshteinSimilarity(from, to);
    Verify.that(
        Math.abs(match.score() - expected) <= TOLERANCE,
        () -> "%s to %s scores %s, not %s".formatted(from, to, match.score(), expected));
  }
}
