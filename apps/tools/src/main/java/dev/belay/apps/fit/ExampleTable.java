package dev.belay.apps.fit;

import dev.belay.apps.table.NumberColumn;
import dev.belay.apps.table.Row;
import dev.belay.apps.table.Source;
import dev.belay.apps.table.Table;
import dev.belay.apps.table.TableReader;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** One file of inputs and targets. A column's position, not its name, says which it is. */
record ExampleTable(Source source, Optional<Row> header, double[][] rows) {
  /** Fewer rows than this may count up by chance. */
  private static final int MIN_ROWS_OF_AN_INDEX = 5;

  static ExampleTable read(Source source) {
    Table table = TableReader.readNumbers(source, /* isSeries= */ false);
    ExampleTable examples = new ExampleTable(source, table.header(), NumberColumn.readAll(table, "the value"));
    examples.checkForIndexLabels(table.rows().get(0).line());
    return examples;
  }

  int columns() {
    return rows[0].length;
  }

  /** Returns the rows, if their columns are those of the training file. */
  double[][] rowsLike(ExampleTable training) {
    if (columns() != training.columns()) {
      throw source.error(
          "a row has " + columns() + " numbers here, but " + training.columns() + " in the training file");
    }
    if (!names().equals(training.names()) && Set.copyOf(names()).equals(Set.copyOf(training.names()))) {
      throw source.error(header.orElseThrow().line(), "the columns are in another order than in the training file");
    }
    return rows;
  }

  private List<String> names() {
    return header.map(Row::cells).orElse(List.of());
  }

  /** Data frames label their rows and columns with numbers, which look like data. */
  private void checkForIndexLabels(long firstLine) {
    if (header.isPresent() && header.get().cell(0).isEmpty()) {
      throw source.error(firstLine, "the first column has no name, like a data frame's index; remove it, or name it");
    }
    if (rows.length >= MIN_ROWS_OF_AN_INDEX && countsRows()) {
      source.warn(firstLine, "the first column counts the rows, but is used as an input");
    }
    if (header.isEmpty() && columns() > 2 && countsColumns()) {
      source.warn(firstLine, "read as data; if it is a header, remove it or give the columns names");
    }
  }

  private boolean countsRows() {
    return IntStream.range(0, rows.length).allMatch(i -> rows[i][0] == rows[0][0] + i);
  }

  private boolean countsColumns() {
    return IntStream.range(0, columns()).allMatch(i -> rows[0][i] == i);
  }
}
