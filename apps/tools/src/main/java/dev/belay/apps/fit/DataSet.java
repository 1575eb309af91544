package dev.belay.apps.fit;

import dev.belay.apps.table.Source;
import java.util.Arrays;
import java.util.Collections;
import java.util.Optional;
import java.util.Random;

/** Rows of inputs and then targets, in three parts that share no row of a file. */
record DataSet(double[][] training, double[][] validation, double[][] test) {
  private static final int VALIDATE_ONE_IN = 5;
  private static final int TEST_ONE_IN = 10;

  /** A part without a file of its own is held out of the training file, at random. */
  static DataSet read(Source training, Optional<Source> validation, Optional<Source> test, int inputs, long seed) {
    ExampleTable table = training.readWith(ExampleTable::read);
    double[][] rows = table.rows();
    int columns = table.columns();
    if (inputs >= columns) {
      throw training.error(
          "--inputs is " + inputs + ", so a row needs at least " + (inputs + 1L) + " numbers, but has " + columns);
    }
    int testCount = test.isPresent() ? 0 : Math.max(1, rows.length / TEST_ONE_IN);
    int validationCount = validation.isPresent() ? 0 : Math.max(1, rows.length / VALIDATE_ONE_IN);
    int heldOut = testCount + validationCount;
    if (heldOut >= rows.length) {
      throw training.error("too few rows (" + rows.length + ") to hold any out; add rows, or give --valid and --test");
    }
    // This also makes each batch of training rows a fair sample of them.
    Collections.shuffle(Arrays.asList(rows), new Random(seed));
    return new DataSet(
        Arrays.copyOfRange(rows, heldOut, rows.length),
        validation.map(file -> readLike(file, table)).orElseGet(() -> Arrays.copyOfRange(rows, testCount, heldOut)),
        test.map(file -> readLike(file, table)).orElseGet(() -> Arrays.copyOf(rows, testCount)));
  }

  int columns() {
    return training[0].length;
  }

  private static double[][] readLike(Source source, ExampleTable training) {
    return source.readWith(ExampleTable::read).rowsLike(training);
  }
}
