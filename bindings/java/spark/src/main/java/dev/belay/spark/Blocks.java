package dev.belay.spark;

import static java.util.Comparator.comparingLong;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/**
 * Cuts rows, which come in any order, into blocks. A block ends with the row that reaches either limit, and is sorted
 * by number, so that a tie, which Belay gives to the lower index, goes to the earlier row.
 */
final class Blocks implements Iterator<List<NumberedRow>> {
  private final Iterator<NumberedRow> rows;
  private final long maxRows;
  private final long maxBytes;

  Blocks(Iterator<NumberedRow> rows, long maxRows, long maxBytes) {
    this.rows = rows;
    this.maxRows = maxRows;
    this.maxBytes = maxBytes;
  }

  @Override
  public boolean hasNext() {
    return rows.hasNext();
  }

  @Override
  public List<NumberedRow> next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    List<NumberedRow> block = new ArrayList<>();
    long bytes = 0;
    while (block.size() < maxRows && bytes < maxBytes && rows.hasNext()) {
      NumberedRow row = rows.next();
      block.add(row);
      bytes += row.bytes();
    }
    block.sort(comparingLong(NumberedRow::number));
    return block;
  }
}
