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
}
