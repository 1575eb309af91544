package dev.belay;

/**
 * A weight matrix or a vector of a {@link Network}, named as in its {@link Cell}'s equations. One that the cell does
 * not have is refused. An LSTM has 4 gates, and a GRU 3.
 */
public enum NetworkPart {
  /** h: neurons x 1. */
  HIDDEN_STATE(1),
  /** c: neurons x 1. A GRU has none. */
  CELL_STATE(2),
  /** V: outputs x neurons. */
  READOUT(3),
  /** Neurons x neurons. */
  W_OUT(4),
  /** Neurons x inputs. */
  U_OUT(5),
  /** Neurons x neurons. */
  W_IN(6),
  /** Neurons x inputs. */
  U_IN(7),
  /** Neurons x neurons. */
  W_CHANGE(8),
  /** Neurons x inputs. */
  U_CHANGE(9),
  /** W_ih: (gates * neurons) x inputs. */
  WEIGHT_IH(10),
  /** W_hh: (gates * neurons) x neurons. */
  WEIGHT_HH(11),
  /** b_ih: (gates * neurons) x 1. */
  BIAS_IH(12),
  /** b_hh: (gates * neurons) x 1. */
  BIAS_HH(13),
  /** b: outputs x 1. */
  READOUT_BIAS(14),
  /**
   * All weights as one vector, each matrix row by row: U_out, U_in, U_change, W_out, W_in, W_change, V; or W_ih, W_hh,
   * b_ih, b_hh, V, b.
   */
  WEIGHTS(15);

  final int code;

  NetworkPart(int code) {
    this.code = code;
  }
}
