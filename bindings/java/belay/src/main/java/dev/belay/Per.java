package dev.belay;

/** What gets a result of its own in a reduction. */
public enum Per {
  /** The whole matrix: the result is 1 x 1. */
  MATRIX(0),
  /** Each row: the result is a column. */
  ROW(1),
  /** Each column: the result is a row. */
  COLUMN(2);

  final int code;

  Per(int code) {
    this.code = code;
  }
}
