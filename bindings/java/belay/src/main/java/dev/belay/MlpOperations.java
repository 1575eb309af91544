package dev.belay;

import static java.util.Objects.requireNonNull;

/**
 * The part of a {@link Scope} that scores and runs multi-layer perceptrons. Every matrix here is f32, and a data set
 * has a row for each example.
 */
public sealed interface MlpOperations permits Scope {
  /**
   * Returns the error of each candidate on a data set, as one column. It does not depend on the other candidates, or on
   * the candidate's place among them.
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

  private Scope self() {
    return (Scope) this;
  }
}
