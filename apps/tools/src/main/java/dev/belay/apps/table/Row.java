package dev.belay.apps.table;

import java.util.List;

/**
 * One row of a table.
 *
 * @param line the line of the file on which it starts, from 1
 * @param cells the cells, without enclosing quotes or white space
 */
public record Row(long line, List<String> cells) {
  /** Copies the cells. */
  public Row {
    cells = List.copyOf(cells);
  }

  /** Returns a cell, or the empty string past the row's end. */
  public String cell(int column) {
    return column < cells.size() ? cells.get(column) : "";
  }

  /** Returns the cells much as the file has them, for a message. */
  String text(Separator separator) {
    return String.join(String.valueOf(separator.symbol), cells.subList(0, usedWidth()));
  }

  /** Returns the number of cells without the empty ones at the end, which spreadsheets add. */
  int usedWidth() {
    int width = cells.size();
    while (width > 0 && cells.get(width - 1).isEmpty()) {
      width--;
    }
    return width;
  }
}
