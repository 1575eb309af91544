package dev.belay.reference;

import static dev.belay.reference.Plain.logistic;

import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** A gated network: its weights, and a state that each step advances. */
public final class PlainNetwork {
  private final PlainShape shape;

  /** Each matrix row by row. */
  private final Map<String, float[]> weights = new HashMap<>();

  private double[] hidden;
  private double[] cell;

  /** Starts from a state of zeros. */
  private PlainNetwork(PlainShape shape, Function<String, float[]> weightsOfPart) {
    this.shape = shape;
    shape.weightParts().forEach(part -> weights.put(part, weightsOfPart.apply(part)));
    hidden = new double[shape.neurons()];
    cell = new double[shape.neurons()];
  }

  /** Takes the weights and the state by the names of their parts, each matrix row by row. */
  public static PlainNetwork ofRowMajor(PlainShape shape, Function<String, float[]> parts) {
    PlainNetwork network = new PlainNetwork(shape, parts);
    boolean hasCellState = shape.stateParts().contains("CELL_STATE");
    network.setState(parts.apply("HIDDEN_STATE"), hasCellState ? parts.apply("CELL_STATE") : new float[0]);
    return network;
  }

  /** The same, with each matrix column by column. */
  public static PlainNetwork ofColumnMajor(PlainShape shape, Function<String, float[]> parts) {
    return ofRowMajor(shape, part -> Plain.transpose(parts.apply(part), shape.columns(part)));
  }

  /** Takes all weights as one vector, of which any beyond the shape's are ignored. The state starts as zeros. */
  public static PlainNetwork ofWeights(PlainShape shape, float[] weights) {
    FloatBuffer unread = FloatBuffer.wrap(weights);
    return new PlainNetwork(
        shape,
        part -> {
          float[] values = new float[shape.size(part)];
          unread.get(values);
          return values;
        });
  }

  public double[] hiddenState() {
    return hidden.clone();
  }

  public double[] cellState() {
    return cell.clone();
  }

  public void setState(float[] hiddenState, float[] cellState) {
    hidden = Plain.widen(hiddenState);
    cell = Plain.widen(cellState);
  }

  /** Returns the output. Reads only as much of the input as the network has inputs for, as in a population. */
  public double[] step(float[] input) {
    double[] x = Plain.widen(Arrays.copyOf(input, shape.inputs()));
    switch (shape.cell()) {
      case "SUMMED_GATE" -> stepSummedGate(x);
      case "LSTM" -> stepLstm(x);
      case "GRU" -> stepGru(x);
      default -> throw new IllegalArgumentException("there is no cell " + shape.cell());
    }
    return weights.containsKey("READOUT_BIAS") ? affine("READOUT", hidden, "READOUT_BIAS") : times("READOUT", hidden);
  }

  private void stepSummedGate(double[] x) {
    double[] out = summedGate("W_OUT", "U_OUT", x);
    double[] in = summedGate("W_IN", "U_IN", x);
    double[] change = summedGate("W_CHANGE", "U_CHANGE", x);
    for (int i = 0; i < hidden.length; i++) {
      cell[i] += in[i] * change[i];
      hidden[i] = out[i] * logistic(cell[i]);
    }
  }

  private double[] summedGate(String stateWeights, String inputWeights, double[] x) {
    double[] fromState = times(stateWeights, hidden);
    double[] fromInput = times(inputWeights, x);
    return Plain.fill(hidden.length, i -> logistic(fromState[i]) + logistic(fromInput[i]));
  }

  /** The gates come in blocks of n: input, forget, candidate, output. */
  private void stepLstm(double[] x) {
    double[] fromInput = affine("WEIGHT_IH", x, "BIAS_IH");
    double[] fromState = affine("WEIGHT_HH", hidden, "BIAS_HH");
    double[] gates = Plain.fill(fromInput.length, i -> fromInput[i] + fromState[i]);
    int n = hidden.length;
    for (int i = 0; i < n; i++) {
      cell[i] = logistic(gates[n + i]) * cell[i] + logistic(gates[i]) * Math.tanh(gates[2 * n + i]);
      hidden[i] = logistic(gates[3 * n + i]) * Math.tanh(cell[i]);
    }
  }

  /** The gates come in blocks of n: reset, update, candidate. */
  private void stepGru(double[] x) {
    double[] fromInput = affine("WEIGHT_IH", x, "BIAS_IH");
    double[] fromState = affine("WEIGHT_HH", hidden, "BIAS_HH");
    int n = hidden.length;
    for (int i = 0; i < n; i++) {
      double reset = logistic(fromInput[i] + fromState[i]);
      double update = logistic(fromInput[n + i] + fromState[n + i]);
      hidden[i] = (1 - update) * Math.tanh(fromInput[2 * n + i] + reset * fromState[2 * n + i]) + update * hidden[i];
    }
  }

  private double[] affine(String matrix, double[] vector, String biases) {
    double[] product = times(matrix, vector);
    float[] offsets = weights.get(biases);
    return Plain.fill(product.length, i -> product[i] + offsets[i]);
  }

  private double[] times(String matrix, double[] vector) {
    float[] values = weights.get(matrix);
    double[] product = new double[shape.rows(matrix)];
    for (int row = 0; row < product.length; row++) {
      double sum = 0;
      for (int column = 0; column < vector.length; column++) {
        sum += values[row * vector.length + column] * vector[column];
      }
      product[row] = sum;
    }
    return product;
  }
}
