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
  SUMMED_GATE(1),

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
  LSTM(2),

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
  GRU(3);

  private static final Cell[] BY_CODE = values();

  final int code;

  Cell(int code) {
    this.code = code;
  }

  static Cell of(int code) {
    return BY_CODE[code - 1];
  }
}
