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
  private static final int WORDS = 4;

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
    return Native.networkWeightCount(pack(this));
  }

  /** Lays shapes out in one array, a word for each component. */
  static int[] pack(NetworkShape... shapes) {
    int[] words = new int[Checks.arrayLength((long) shapes.length * WORDS)];
    int at = 0;
    for (NetworkShape shape : shapes) {
      words[at++] = shape.cell.code;
      words[at++] = shape.neurons;
      words[at++] = shape.inputs;
      words[at++] = shape.outputs;
    }
    return words;
  }

  static NetworkShape unpack(long[] words) {
    return new NetworkShape(
        Cell.of((int) words[0]),
        Checks.count(words[1], "neurons"),
        Checks.count(words[2], "inputs"),
        Checks.count(words[3], "outputs"));
  }
}
