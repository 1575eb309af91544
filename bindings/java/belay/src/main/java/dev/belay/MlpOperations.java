package dev.belay;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;

/**
 * The part of a {@link Scope} that scores and runs multi-layer perceptrons. Every matrix here is f32, and a data set
 * has a row for each example.
 */
public sealed interface MlpOperations permits Scope {
  /**
   * Returns the error of each candidate on a data set, as one column. A candidate's error does not depend on the other
   * candidates, or on its position among them.
   *
   * @param weights a row for each candidate, laid out as {@link Mlp} says
   */
  default Matrix errors(Mlp mlp, MatrixView weights, MatrixView inputs, MatrixView targets, Loss loss) {
    requireNonNull(mlp, "mlp");
    requireNonNull(weights, "weights");
    requireNonNull(inputs, "inputs");
    requireNonNull(targets, "targets");
    int code = requireNonNull(loss, "loss").code;
    return self().ownMatrix(stream -> Native.mlpErrors(stream, mlp, weights, inputs, targets, code));
  }

  /**
   * Returns a row of outputs for each row of inputs.
   *
   * @param weights one candidate, as a row or a column
   */
  default Matrix predict(Mlp mlp, MatrixView weights, MatrixView inputs) {
    requireNonNull(mlp, "mlp");
    requireNonNull(weights, "weights");
    requireNonNull(inputs, "inputs");
    return self().ownMatrix(stream -> Native.mlpPredict(stream, mlp, weights, inputs));
  }

  /**
   * Runs each candidate on its own input, as controllers need: row i of the result is the output for row i of the
   * weights and row i of the inputs.
   *
   * @param inputs a row for each candidate, or one row for all
   */
  default Matrix step(Mlp mlp, MatrixView weights, MatrixView inputs) {
    requireNonNull(mlp, "mlp");
    requireNonNull(weights, "weights");
    requireNonNull(inputs, "inputs");
    return self().ownMatrix(stream -> Native.mlpStep(stream, mlp, weights, inputs));
  }

  /** As {@link #step}, into an existing matrix. The target may overlap the weights and the inputs. */
  default void stepInto(MatrixView target, Mlp mlp, MatrixView weights, MatrixView inputs) {
    requireNonNull(target, "target");
    requireNonNull(mlp, "mlp");
    requireNonNull(weights, "weights");
    requireNonNull(inputs, "inputs");
    self().run(stream -> Native.mlpStepInto(stream, target, mlp, weights, inputs));
  }

  /**
   * Loads a file that {@link Mlp#save} wrote, on this or any other device.
   *
   * @param file a path in the default file system
   * @throws java.io.UncheckedIOException if it cannot be read
   * @throws FileFormatException if it is truncated, damaged, of another kind, or of a newer version
   */
  default LoadedMlp loadMlp(Path file) {
    byte[] name = FileNames.encode(file);
    int[] description = new int[Mlp.DESCRIPTION_LENGTH];
    Matrix weights = self().ownMatrix(stream -> Native.mlpLoad(stream, name, description));
    return new LoadedMlp(Mlp.described(description), weights);
  }

  private Scope self() {
    return (Scope) this;
  }
}
