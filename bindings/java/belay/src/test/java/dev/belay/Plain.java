package dev.belay;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Test data, and the expected results by the textbook methods. Shares no code with the library. */
final class Plain {
  private Plain() {}

  /** Returns 0, 1, 2 and so on, which floats hold exactly up to 2^24. */
  static float[] counting(int count) {
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = i;
    }
    return values;
  }

  static float[] uniform(Random random, int count) {
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = 2 * random.nextFloat() - 1;
    }
    return values;
  }

  static float[][] uniformRows(Random random, int rows, int columns) {
    return Stream.generate(() -> uniform(random, columns)).limit(rows).toArray(float[][]::new);
  }

  /** Returns strings of one length and only three letters, so that many are alike. */
  static List<String> words(Random random, int count, int length) {
    return Stream.generate(() -> new String(random.ints(length, 'a', 'd').toArray(), 0, length)).limit(count).toList();
  }

  /** Small whole numbers make products exact in any order of summation, so that tests need no tolerance. */
  static double[][] wholeNumbers(Random random, int rows, int columns) {
    double[][] values = new double[rows][];
    Arrays.setAll(values, row -> random.ints(columns, 1, 10).asDoubleStream().toArray());
    return values;
  }

  static float[][] narrow(double[][] rows) {
    float[][] values = new float[rows.length][rows[0].length];
    for (int i = 0; i < rows.length; i++) {
      for (int j = 0; j < rows[i].length; j++) {
        values[i][j] = (float) rows[i][j];
      }
    }
    return values;
  }

  static double[] widen(float[] values) {
    return IntStream.range(0, values.length).mapToDouble(i -> values[i]).toArray();
  }

  static double[][] transpose(double[][] rows) {
    double[][] columns = new double[rows[0].length][];
    Arrays.setAll(columns, j -> Arrays.stream(rows).mapToDouble(row -> row[j]).toArray());
    return columns;
  }

  /** Takes a matrix that is held row by row, and returns it column by column. */
  static float[] transpose(float[] values, int rows) {
    int columns = values.length / rows;
    float[] result = new float[values.length];
    for (int i = 0; i < values.length; i++) {
      result[i % columns * rows + i / columns] = values[i];
    }
    return result;
  }

  static double[][] product(double[][] left, double[][] right) {
    double[][] result = new double[left.length][right[0].length];
    for (int i = 0; i < left.length; i++) {
      for (int k = 0; k < right.length; k++) {
        for (int j = 0; j < right[k].length; j++) {
          result[i][j] += left[i][k] * right[k][j];
        }
      }
    }
    return result;
  }

  static int levenshtein(String left, String right) {
    int[] a = left.codePoints().toArray();
    int[] b = right.codePoints().toArray();
    int[] row = IntStream.rangeClosed(0, b.length).toArray();
    for (int i = 1; i <= a.length; i++) {
      int[] above = row.clone();
      row[0] = i;
      for (int j = 1; j <= b.length; j++) {
        row[j] = Math.min(above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1), Math.min(above[j], row[j - 1]) + 1);
      }
    }
    return row[b.length];
  }

  static double levenshteinSimilarity(String left, String right) {
    long longer = Math.max(left.codePoints().count(), right.codePoints().count());
    return longer == 0 ? 1 : 1 - (double) levenshtein(left, right) / longer;
  }

  /** Returns the pairs whose Levenshtein similarity reaches the threshold, in the documented order. */
  static List<Match> matches(List<String> left, List<String> right, double threshold) {
    List<Match> matches = new ArrayList<>();
    for (int i = 0; i < left.size(); i++) {
      for (int j = 0; j < right.size(); j++) {
        double score = levenshteinSimilarity(left.get(i), right.get(j));
        if (score >= threshold - 1e-6) {
          matches.add(new Match(i, j, (float) score));
        }
      }
    }
    matches.sort(Comparator.comparing(Match::left).thenComparing(Match::score, Comparator.reverseOrder()));
    return matches;
  }

  static double mongeElkan(String left, String right) {
    if (left.isBlank() || right.isBlank()) {
      return left.isBlank() == right.isBlank() ? 1 : 0;
    }
    return (meanBest(left, right) + meanBest(right, left)) / 2;
  }

  private static double meanBest(String from, String to) {
    return tokens(from)
        .mapToDouble(token -> tokens(to).mapToDouble(other -> levenshteinSimilarity(token, other)).max().orElseThrow())
        .average()
        .orElseThrow();
  }

  private static Stream<String> tokens(String text) {
    return Arrays.stream(text.strip().split(" +"));
  }
}
