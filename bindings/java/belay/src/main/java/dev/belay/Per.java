package dev.belay;

/**
 * Whether an operation works on the whole matrix, or separately on each row or column. It corresponds to NumPy's
 * {@code axis}. The shapes below are those of a reduction.
 */
public enum Per {
  /** The whole matrix: the result is 1 x 1. */
  MATRIX(Constants.PER_MATRIX),
  /** Each row: the result is a column. */
  ROW(Constants.PER_ROW),
  /** Each column: the result is a row. */
  COLUMN(Constants.PER_COLUMN);

  final int code;

  Per(int code) {
    this.code = code;
  }
}
