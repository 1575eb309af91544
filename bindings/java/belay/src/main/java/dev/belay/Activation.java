package dev.belay;

import java.util.stream.Stream;

/** The function that a layer of an {@link Mlp} applies to each neuron's sum. Immutable, and compared by value. */
public final class Activation {
  private static final Activation LINEAR = new Activation(Constants.ACTIVATION_LINEAR, 0, "linear");
  private static final Activation RELU = new Activation(Constants.ACTIVATION_RELU, 0, "relu");
  private static final Activation SIGMOID = new Activation(Constants.ACTIVATION_SIGMOID, 0, "sigmoid");
  private static final Activation TANH = new Activation(Constants.ACTIVATION_TANH, 0, "tanh");

  final int code;

  /** 0 for a function that has none. */
  final double slope;

  private final String name;

  private Activation(int code, double slope, String name) {
    this.code = code;
    this.slope = slope;
    this.name = name;
  }

  /** {@code x}. */
  public static Activation linear() {
    return LINEAR;
  }

  /** {@code max(x, 0)}. */
  public static Activation relu() {
    return RELU;
  }

  /** {@code 1 / (1 + exp(-x))}, from 0 to 1. */
  public static Activation sigmoid() {
    return SIGMOID;
  }

  /** {@code tanh(x)}, from -1 to 1. */
  public static Activation tanh() {
    return TANH;
  }

  /** {@code 2 / (1 + exp(-slope * x)) - 1}, from -1 to 1. The slope is positive and finite. */
  public static Activation bipolarSigmoid(double slope) {
    if (!Double.isFinite(slope) || slope <= 0) {
      throw new IllegalArgumentException("slope must be positive and finite, but is " + slope);
    }
    return new Activation(Constants.ACTIVATION_BIPOLAR_SIGMOID, slope, "bipolar sigmoid");
  }

  /** Takes a code and a slope that the native library has checked. */
  static Activation of(int code, double slope) {
    return Stream.of(LINEAR, RELU, SIGMOID, TANH)
        .filter(plain -> plain.code == code)
        .findFirst()
        .orElseGet(() -> bipolarSigmoid(slope));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Activation that && code == that.code && slope == that.slope;
  }

  @Override
  public int hashCode() {
    return 31 * code + Double.hashCode(slope);
  }

  @Override
  public String toString() {
    return slope == 0 ? name : name + " of slope " + slope;
  }
}
