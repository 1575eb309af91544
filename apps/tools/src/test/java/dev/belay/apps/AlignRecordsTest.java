package dev.belay.apps;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.Match;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks the join of records against scoring every pair. */
class AlignRecordsTest extends AlignFixture {
  private static final double[] WEIGHTS = {1, 2, 5};
  private static final int LENGTH = 4;

  @ParameterizedTest
  @CsvSource({"1, 5000", "0.8, 5000", "0.6, 3", "0, 2"})
  void noPairIsLost(double threshold, int best) {
    String[][] left = records(260, 1);
    String[][] right = records(4200, 2);
    List<String> expected =
        IntStream.range(0, left.length)
            .boxed()
            .flatMap(
                i ->
                    IntStream.range(0, right.length)
                        .mapToObj(j -> new Match(i, j, score(left[i], right[j])))
                        .filter(match -> match.score() >= threshold - 1e-6)
                        .sorted(comparingDouble(Match::score).reversed())
                        .limit(best))
            .map(match -> match.left() + "\t" + match.right())
            .toList();
    String[] flags = {"--columns=a,b:2,c:5", "--metric=token-jaccard", "--threshold=" + threshold, "--best=" + best};
    String rows = align(table(left), table(right), flags).succeeded().out();
    assertThat(rows.lines().map(row -> row.substring(0, row.lastIndexOf('\t')))).isNotEmpty().isEqualTo(expected);
  }

  /** A field is a set of letters, or in one record of twenty, missing. */
  private static String[][] records(int count, long seed) {
    Random random = new Random(seed);
    String[][] records = new String[count][WEIGHTS.length];
    for (String[] record : records) {
      Arrays.setAll(record, field -> random.nextInt(20) == 0 ? "" : letters(random));
    }
    return records;
  }

  private static String letters(Random random) {
    return random.ints('a', 'j').distinct().limit(LENGTH).mapToObj(Character::toString).collect(joining(" "));
  }

  private static float score(String[] left, String[] right) {
    double sum = 0;
    double weights = 0;
    for (int field = 0; field < WEIGHTS.length; field++) {
      String theirs = right[field];
      if (!left[field].isEmpty() && !theirs.isEmpty()) {
        int shared = 0;
        for (int i = 0; i < LENGTH; i++) {
          shared += theirs.indexOf(left[field].charAt(2 * i)) < 0 ? 0 : 1;
        }
        sum += WEIGHTS[field] * ((float) shared / (2 * LENGTH - shared));
        weights += WEIGHTS[field];
      }
    }
    return (float) (sum / weights);
  }

  private static String table(String[][] records) {
    return IntStream.range(0, records.length)
        .mapToObj(i -> i + "," + String.join(",", records[i]) + "\n")
        .collect(joining("", "id,a,b,c\n", ""));
  }
}
