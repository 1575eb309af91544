package dev.belay.reference;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** String metrics over code points, straight from their definitions. */
public final class PlainStrings {
  /** A score reaches a threshold if {@code score >= threshold - THRESHOLD_SLACK}. */
  private static final double THRESHOLD_SLACK = 1e-6;

  /** Makes the caller's kind of match. */
  public interface MatchFactory<M> {
    M of(int left, int right, float score);
  }

  /** The similarity of two words, by their places in a left and a right string. */
  public interface WordSimilarity {
    double of(int left, int right);
  }

  private PlainStrings() {}

  /** Returns the fewest insertions, deletions and substitutions that turn one string into the other. */
  public static int levenshtein(String left, String right) {
    return levenshtein(codePoints(left), codePoints(right));
  }

  private static int levenshtein(int[] left, int[] right) {
    int[] row = new int[right.length + 1];
    Arrays.setAll(row, j -> j);
    for (int symbol : left) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        int substitution = diagonal + (symbol == right[j - 1] ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(substitution, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[right.length];
  }

  /** Returns {@code 1 - distance / longer length}, or 1 for two empty strings. */
  public static double levenshteinSimilarity(String left, String right) {
    int[] a = codePoints(left);
    int[] b = codePoints(right);
    return 1 - (double) levenshtein(a, b) / Math.max(1, Math.max(a.length, b.length));
  }

  /** Returns the pairs whose Levenshtein similarity reaches the threshold: by left, then best score, then right. */
  public static <M> List<M> matches(List<String> left, List<String> right, double threshold, MatchFactory<M> factory) {
    List<M> matches = new ArrayList<>();
    for (int i = 0; i < left.size(); i++) {
      int row = i;
      double[] scores = Plain.fill(right.size(), j -> levenshteinSimilarity(left.get(row), right.get(j)));
      IntStream.range(0, scores.length)
          .filter(j -> scores[j] >= threshold - THRESHOLD_SLACK)
          .boxed()
          .sorted(Comparator.comparing(j -> -(float) scores[j]))
          .forEachOrdered(j -> matches.add(factory.of(row, j, (float) scores[j])));
    }
    return matches;
  }

  /** Returns the symmetric Monge-Elkan score, by Levenshtein similarity, of the words between spaces. */
  public static double mongeElkan(String left, String right) {
    String[] a = words(left);
    String[] b = words(right);
    return mongeElkan(a.length, b.length, (i, j) -> levenshteinSimilarity(a[i], b[j]));
  }

  /** The same for strings of so many words, whose similarities the caller knows. */
  public static double mongeElkan(int leftWords, int rightWords, WordSimilarity similarity) {
    if (leftWords == 0 || rightWords == 0) {
      return leftWords == rightWords ? 1 : 0;
    }
    double forwards = meanOfBest(leftWords, rightWords, similarity);
    double backwards = meanOfBest(rightWords, leftWords, (j, i) -> similarity.of(i, j));
    return (forwards + backwards) / 2;
  }

  private static double meanOfBest(int words, int others, WordSimilarity similarity) {
    double sum = 0;
    for (int word = 0; word < words; word++) {
      double best = 0;
      for (int other = 0; other < others; other++) {
        best = Math.max(best, similarity.of(word, other));
      }
      sum += best;
    }
    return sum / words;
  }

  private static String[] words(String text) {
    return text.isBlank() ? new String[0] : text.strip().split(" +");
  }

  private static int[] codePoints(String text) {
    return text.codePoints().toArray();
  }
}
