package dev.belay;

/**
 * The equations of a gated network, for an input x, an output y and the logistic function s. The operator * works
 * element by element.
 */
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
  SUMMED_GATE(Constants.CELL_SUMMED_GATE),

  /**
   * Long short-term memory, with PyTorch's equations and gate order, and a linear read-out.
   *
   * <pre>
   * [i f g o] = W_ih x + b_ih + W_hh h + b_hh
   * c         = s(f) * c + s(i) * tanh(g)
   * h         = s(o) * tanh(c)
   * y         = V h + b
   * </pre>
   */
  LSTM(Constants.CELL_LSTM),

  /**
   * The gated recurrent unit, with PyTorch's equations and gate order, and a linear read-out. It has no cell state.
   *
   * <pre>
   * [r z n]    = W_ih x + b_ih
   * [r' z' n'] = W_hh h + b_hh
   * h          = (1 - s(z + z')) * tanh(n + s(r + r') * n') + s(z + z') * h
   * y          = V h + b
   * </pre>
   */
  GRU(Constants.CELL_GRU);

  private static final Cell[] ALL = values();

  final int code;

  Cell(int code) {
    this.code = code;
  }

  static Cell of(int code) {
    for (Cell each : ALL) {
      if (each.code == code) {
        return each;
      }
    }
    throw new BelayException("the native library gave the unknown cell " + code);
  }
}
