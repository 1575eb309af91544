package dev.belay;

/** A weight matrix or a state vector of a {@link Network}, named as in its {@link Cell}'s equations. */
public enum NetworkPart {
  /** h: neurons x 1. */
  HIDDEN_STATE(1),
  /** c: neurons x 1. */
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
  U_CHANGE(9);

  final int code;

  NetworkPart(int code) {
    this.code = code;
  }
}
