package dev.belay.apps.table;

import java.util.Locale;

/** What stands between the cells of a row. */
public enum Separator {
  TAB('\t'),
  COMMA(','),
  SEMICOLON(';'),
  /** Any run of spaces and tabs, which is allowed only in a table of numbers. */
  SPACE(' ');

  final char symbol;

  Separator(char symbol) {
    this.symbol = symbol;
  }

  boolean isIn(String line) {
    return line.indexOf(symbol) >= 0;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
