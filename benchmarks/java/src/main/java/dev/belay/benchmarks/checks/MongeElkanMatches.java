package dev.belay.benchmarks.checks;

import static dev.belay.reference.PlainStrings.levenshteinSimilarity;

import dev.belay.Match;
import dev.belay.reference.PlainStrings;
import java.text.Normalizer;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks matches by Monge-Elkan similarity between two lists of labels. Lower-casing stands in for case folding. */
public final class MongeElkanMatches {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}\\p{N}]+");
  private static final double TOLERANCE = 1e-6;

  private final Labels left;
  private final Labels right;

  /** The similarity of each distinct left word to each distinct right word. */
  private final double[][] wordScores;

  private MongeElkanMatches(Labels left, Labels right) {
    this.left = left;
    this.right = right;
    this.wordScores =
        left.words.parallelStream()
            .map(word -> right.words.stream().mapToDouble(other -> levenshteinSimilarity(word, other)).toArray())
            .toArray(double[][]::new);
  }

  /** Throws unless the matches are exactly the pairs that reach the threshold, with their scores, in any order. */
  public static void verify(List<Match> matches, List<String> left, List<String> right, double threshold) {
    MongeElkanMatches metric = new MongeElkanMatches(Labels.of(left), Labels.of(right));
    List<Match> expected =
        IntStream.range(0, left.size()).parallel().boxed().flatMap(i -> metric.matchesOf(i, threshold)).toList();
    List<Match> actual =
        matches.stream().sorted(Comparator.comparingInt(Match::left).thenComparingInt(Match::right)).toList();

    Verify.that(actual.size() == expected.size(), () -> actual.size() + " matches, not " + expected.size());
    for (int i = 0; i < expected.size(); i++) {
      Match got = actual.get(i);
      Match wanted = expected.get(i);
      boolean samePair = got.left() == wanted.left() && got.right() == wanted.right();
      Verify.that(samePair && Math.abs(got.score() - wanted.score()) <= TOLERANCE, () -> got + ", not " + wanted);
    }
  }

  private Stream<Match> matchesOf(int i, double threshold) {
    Stream.Builder<Match> matches = Stream.builder();
    for (int j = 0; j < right.labels.length; j++) {
      double score = score(left.labels[i], right.labels[j]);
      if (score >= threshold - TOLERANCE) {
        matches.add(new Match(i, j, (float) score));
      }
    }
    return matches.build();
  }

  private double score(int[] leftWords, int[] rightWords) {
    return PlainStrings.mongeElkan(
        leftWords.length, rightWords.length, (i, j) -> wordScores[leftWords[i]][rightWords[j]]);
  }

  /** Distinct words, and each label as indices into them. */
  private record Labels(List<String> words, int[][] labels) {
    static Labels of(List<String> texts) {
      Map<String, Integer> indices = new LinkedHashMap<>();
      ToIntFunction<String> index = word -> indices.computeIfAbsent(word, unseen -> indices.size());
      int[][] labels = texts.stream().map(text -> wordsOf(text).mapToInt(index).toArray()).toArray(int[][]::new);
      return new Labels(List.copyOf(indices.keySet()), labels);
    }

    private static Stream<String> wordsOf(String text) {
      String folded = Normalizer.normalize(text, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
      return WORD.matcher(folded).results().map(result -> result.group());
    }
  }
}
