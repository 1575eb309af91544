package dev.belay.apps.forecast;

import dev.belay.apps.table.NumberColumn;
import dev.belay.apps.table.Row;
import dev.belay.apps.table.Source;
import dev.belay.apps.table.Table;
import dev.belay.apps.table.TableReader;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The last column of a table, up to the last test row.
 *
 * @param values the training rows, then the test rows
 */
record Series(double[] values, int trainingRows) {
  private static final int MIN_TRAINING_ROWS = 10;
  private static final int TEST_ONE_IN = 5;

  /** A year, or a date that starts with one. Such texts sort as their times do. */
  private static final Pattern TIME = Pattern.compile("[0-9]{4}(-[0-9]{2}.*)?");

  /** If only one count is given, the other is the rest of the rows. With neither, the last fifth is the test set. */
  static Series read(Source source, Optional<Integer> trainingRows, Optional<Integer> testRows) {
    double[] values = source.readWith(Series::readLastColumn);
    int rows = values.length;
    int test = testRows.orElse(Math.max(1, trainingRows.map(count -> rows - count).orElse(rows / TEST_ONE_IN)));
    int training = trainingRows.orElse(Math.max(0, rows - test));
    if ((long) training + test > rows) {
      throw source.error("there are " + rows + " rows, too few for " + training + " to train and " + test + " to test");
    }
    if (training < MIN_TRAINING_ROWS) {
      throw source.error("too few training rows (" + training + "): the minimum is " + MIN_TRAINING_ROWS);
    }
    return new Series(Arrays.copyOf(values, training + test), training);
  }

  double[] training() {
    return Arrays.copyOf(values, trainingRows);
  }

  int testRows() {
    return values.length - trainingRows;
  }

  /** Returns the mean squared error on the test rows of predicting the previous value. */
  double errorOfRepeating() {
    return IntStream.range(trainingRows, values.length)
        .mapToDouble(row -> Math.pow(values[row] - values[row - 1], 2))
        .average()
        .orElseThrow();
  }

  private static double[] readLastColumn(Source source) {
    Table table = TableReader.readNumbers(source, /* isSeries= */ true);
    double[] values = NumberColumn.read(table, table.rows(), table.columns() - 1, "the value");
    if (table.columns() > 1 && runsBackwards(table.rows())) {
      source.warn(table.rows().get(0).line(), "the newest row seems to come first, but rows are taken as oldest first");
    }
    return values;
  }

  private static boolean runsBackwards(List<Row> rows) {
    List<String> times = rows.stream().map(row -> row.cell(0)).distinct().toList();
    return times.size() > 2
        && times.stream().allMatch(TIME.asMatchPredicate())
        && IntStream.range(1, times.size()).allMatch(i -> times.get(i).compareTo(times.get(i - 1)) < 0);
  }
}
