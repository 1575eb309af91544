package dev.belay;

/** How the differences between an {@link Mlp}'s outputs and their targets, over all rows, become one error. */
public enum Loss {
  /** Half the sum of their squares. */
  HALF_SUM_OF_SQUARES(Constants.LOSS_HALF_SUM_OF_SQUARES),
  /** The mean of their squares, which needs at least one row. */
  MEAN_SQUARE(Constants.LOSS_MEAN_SQUARE);

  final int code;

  Loss(int code) {
    this.code = code;
  }
}
