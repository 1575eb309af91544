package dev.belay.reference;

import java.util.List;

/**
 * The parts of a gated network, and their sizes.
 *
 * @param cell SUMMED_GATE, LSTM or GRU
 */
public record PlainShape(String cell, int neurons, int inputs, int outputs) {
  /** Returns the weight matrices, in the order in which one flat vector holds them. */
  public List<String> weightParts() {
    return cell.equals("SUMMED_GATE")
        ? List.of("U_OUT", "U_IN", "U_CHANGE", "W_OUT", "W_IN", "W_CHANGE", "READOUT")
        : List.of("WEIGHT_IH", "WEIGHT_HH", "BIAS_IH", "BIAS_HH", "READOUT", "READOUT_BIAS");
  }

  public List<String> stateParts() {
    return cell.equals("GRU") ? List.of("HIDDEN_STATE") : List.of("HIDDEN_STATE", "CELL_STATE");
  }

  public int rows(String part) {
    return switch (part) {
      case "READOUT", "READOUT_BIAS" -> outputs;
      case "WEIGHT_IH", "WEIGHT_HH", "BIAS_IH", "BIAS_HH" -> (cell.equals("LSTM") ? 4 : 3) * neurons;
      default -> neurons;
    };
  }

  public int columns(String part) {
    return switch (part) {
      case "U_OUT", "U_IN", "U_CHANGE", "WEIGHT_IH" -> inputs;
      case "W_OUT", "W_IN", "W_CHANGE", "WEIGHT_HH", "READOUT" -> neurons;
      default -> 1;
    };
  }

  public int size(String part) {
    return rows(part) * columns(part);
  }
}
