package dev.belay;

/**
 * A weight matrix or a vector of a {@link Network}, named as in its {@link Cell}'s equations. A part that the cell does
 * not have is refused. An LSTM has 4 gates, and a GRU 3.
 */
public enum NetworkPart {
  /** h: neurons x 1. */
  HIDDEN_STATE(Constants.PART_HIDDEN_STATE),
  /** c: neurons x 1. A GRU has none. */
  CELL_STATE(Constants.PART_CELL_STATE),
  /** V: outputs x neurons. */
  READOUT(Constants.PART_READOUT),
  /** Neurons x neurons. */
  W_OUT(Constants.PART_W_OUT),
  /** Neurons x inputs. */
  U_OUT(Constants.PART_U_OUT),
  /** Neurons x neurons. */
  W_IN(Constants.PART_W_IN),
  /** Neurons x inputs. */
  U_IN(Constants.PART_U_IN),
  /** Neurons x neurons. */
  W_CHANGE(Constants.PART_W_CHANGE),
  /** Neurons x inputs. */
  U_CHANGE(Constants.PART_U_CHANGE),
  /** W_ih: (gates * neurons) x inputs. */
  WEIGHT_IH(Constants.PART_WEIGHT_IH),
  /** W_hh: (gates * neurons) x neurons. */
  WEIGHT_HH(Constants.PART_WEIGHT_HH),
  /** b_ih: (gates * neurons) x 1. */
  BIAS_IH(Constants.PART_BIAS_IH),
  /** b_hh: (gates * neurons) x 1. */
  BIAS_HH(Constants.PART_BIAS_HH),
  /** b: outputs x 1. */
  READOUT_BIAS(Constants.PART_READOUT_BIAS),
  /**
   * All weights as one vector, each matrix row by row: U_out, U_in, U_change, W_out, W_in, W_change, V; or W_ih, W_hh,
   * b_ih, b_hh, V, b.
   */
  WEIGHTS(Constants.PART_WEIGHTS);

  final int code;

  NetworkPart(int code) {
    this.code = code;
  }
}
