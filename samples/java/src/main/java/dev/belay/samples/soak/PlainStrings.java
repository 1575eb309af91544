package dev.belay.samples.soak;

import dev.belay.Match;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** String metrics in plain Java, straight from their definitions. */
final class PlainStrings {
  private PlainStrings() {}

  static int levenshtein(String left, String right) {
    int[] b = right.codePoints().toArray();
    int[] row = IntStream.rangeClosed(0, b.length).toArray();
    for (int symbol : left.codePoints().toArray()) {
      int diagonal = row[0]++;
      for (int j = 1; j <= b.length; j++) {
        int substituted = diagonal + (symbol == b[j - 1] ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(substituted, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length];
  }

  /** For strings that are not both empty. */
  static double similarity(String left, String right) {
    int length = Math.max(left.codePointCount(0, left.length()), right.codePointCount(0, right.length()));
    return 1 - (double) levenshtein(left, right) / length;
  }

  /** For strings of one or more words, with single spaces between them. */
  static double mongeElkan(String left, String right) {
    return (meanOfBest(left.split(" "), right.split(" ")) + meanOfBest(right.split(" "), left.split(" "))) / 2;
  }

  /** Returns each left string's best matches by {@link #similarity}, with ties going to the lower index. */
  static List<Match> matches(List<String> left, List<String> right, double threshold, int best) {
    List<Match> matches = new ArrayList<>();
    for (int i = 0; i < left.size(); i++) {
      int row = i;
      IntStream.range(0, right.size())
          .mapToObj(j -> new Match(row, j, (float) similarity(left.get(row), right.get(j))))
          .filter(match -> match.score() >= threshold)
          .sorted(Comparator.comparing(Match::score).reversed())
          .limit(best)
          .forEachOrdered(matches::add);
    }
    return matches;
  }

  private static double meanOfBest(String[] words, String[] others) {
    return Arrays.stream(words)
        .mapToDouble(word -> Arrays.stream(others).mapToDouble(other -> similarity(word, other)).max().orElseThrow())
        .average()
        .orElseThrow();
  }
}
