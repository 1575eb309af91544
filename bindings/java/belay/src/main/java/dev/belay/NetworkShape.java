package dev.belay;

import java.util.Objects;

/**
 * The cell and sizes of a {@link Network}.
 *
 * @param cell the equations
 * @param neurons the length of the state, at least 1
 * @param inputs the length of an input, at least 1
 * @param outputs the length of an output, at least 1
 */
public record NetworkShape(Cell cell, int neurons, int inputs, int outputs) {
  /** Checks the sizes. */
  public NetworkShape {
    Objects.requireNonNull(cell, "cell");
    Checks.positive(neurons, "neurons");
    Checks.positive(inputs, "inputs");
    Checks.positive(outputs, "outputs");
  }

  /** Returns the number of elements in {@link NetworkPart#WEIGHTS}. */
  public long weightCount() {
    NativeLibrary.load();
    return Native.networkShapeGetWeightCount(struct());
  }

  static NetworkShape of(Structs.NetworkShape struct) {
    return new NetworkShape(
        Cell.of(struct.cell()),
        Checks.count(struct.neurons(), "neurons"),
        Checks.count(struct.inputs(), "inputs"),
        Checks.count(struct.outputs(), "outputs"));
  }

  Structs.NetworkShape struct() {
    return new Structs.NetworkShape(neurons, inputs, outputs, cell.code);
  }
}
