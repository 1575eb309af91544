package dev.belay;

/** The equations of a gated network. */
public enum Cell {
  /**
   * Each gate is the sum of two logistic functions {@code s}; there is no bias and no forget gate.
   *
   * <pre>
   * out    = s(W_out h)    + s(U_out x)
   * in     = s(W_in h)     + s(U_in x)
   * change = s(W_change h) + s(U_change x)
   * c      = c + in * change
   * h      = out * s(c)
   * y      = V h
   * </pre>
   */
  SUMMED_GATE(1);

  final int code;

  Cell(int code) {
    this.code = code;
  }
}
