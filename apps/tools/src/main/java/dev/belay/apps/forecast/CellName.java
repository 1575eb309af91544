package dev.belay.apps.forecast;

import dev.belay.Cell;
import java.util.Locale;

/** The cells, by their names on the command line. */
enum CellName {
  SUMMED(Cell.SUMMED_GATE),
  LSTM(Cell.LSTM),
  GRU(Cell.GRU);

  final Cell cell;

  CellName(Cell cell) {
    this.cell = cell;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
