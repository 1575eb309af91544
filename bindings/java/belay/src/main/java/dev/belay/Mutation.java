package dev.belay;

import java.util.Locale;
import java.util.Objects;

/**
 * How a gated network's child differs from it; see {@link Scope#mutate} and {@link Scope#breed}. All that a mutation
 * does not name is kept. Its values are checked when it is applied. Immutable, and equal to any that does the same.
 */
public final class Mutation {
  /** How many words {@link #pack} writes. */
  static final int WORDS = 6;

  /** In the order of {@code belay_mutation_kind}. */
  private enum Kind {
    NONE,
    NUDGE_WEIGHT,
    ADD_NOISE,
    INSERT_NEURON,
    INSERT_INPUT,
    INSERT_OUTPUT,
    REMOVE_NEURON,
    REMOVE_INPUT,
    REMOVE_OUTPUT
  }

  private static final Mutation NONE = new Mutation(Kind.NONE, 0, 0, 0, 0, 0);

  private final Kind kind;
  private final long index;
  private final double low;
  private final double high;
  private final double rate;
  private final double deviation;

  private Mutation(Kind kind, long index, double low, double high, double rate, double deviation) {
    this.kind = kind;
    this.index = Checks.index(index, "index");
    this.low = low;
    this.high = high;
    this.rate = rate;
    this.deviation = deviation;
  }

  /** Changes nothing: the child is a copy. */
  public static Mutation none() {
    return NONE;
  }

  /**
   * Adds a draw from {@code low}, inclusive, to {@code high} to one weight.
   *
   * @param index the weight's place in {@link NetworkPart#WEIGHTS}
   */
  public static Mutation nudgeWeight(long index, double low, double high) {
    return new Mutation(Kind.NUDGE_WEIGHT, index, low, high, 0, 0);
  }

  /** Adds normal noise of mean 0 to each weight, with probability {@code rate}. */
  public static Mutation addNoise(double rate, double deviation) {
    return new Mutation(Kind.ADD_NOISE, 0, 0, 0, rate, deviation);
  }

  /**
   * Adds a neuron, whose state is 0. Its weights are drawn from {@code low}, inclusive, to {@code high}, or equal
   * {@code low} if {@code high} does.
   *
   * @param index the newcomer's position, which may be one past the last
   */
  public static Mutation insertNeuron(int index, double low, double high) {
    return new Mutation(Kind.INSERT_NEURON, index, low, high, 0, 0);
  }

  /** As {@link #insertNeuron}, for an input. */
  public static Mutation insertInput(int index, double low, double high) {
    return new Mutation(Kind.INSERT_INPUT, index, low, high, 0, 0);
  }

  /** As {@link #insertNeuron}, for an output. */
  public static Mutation insertOutput(int index, double low, double high) {
    return new Mutation(Kind.INSERT_OUTPUT, index, low, high, 0, 0);
  }

  /** Removes a neuron, with its weights and state. The last one left cannot go. */
  public static Mutation removeNeuron(int index) {
    return new Mutation(Kind.REMOVE_NEURON, index, 0, 0, 0, 0);
  }

  /** As {@link #removeNeuron}, for an input. */
  public static Mutation removeInput(int index) {
    return new Mutation(Kind.REMOVE_INPUT, index, 0, 0, 0, 0);
  }

  /** As {@link #removeNeuron}, for an output. */
  public static Mutation removeOutput(int index) {
    return new Mutation(Kind.REMOVE_OUTPUT, index, 0, 0, 0, 0);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Mutation that
        && kind == that.kind
        && index == that.index
        && Double.compare(low, that.low) == 0
        && Double.compare(high, that.high) == 0
        && Double.compare(rate, that.rate) == 0
        && Double.compare(deviation, that.deviation) == 0;
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind.ordinal(), index, low, high, rate, deviation);
  }

  @Override
  public String toString() {
    String action = kind.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    return switch (kind) {
      case NONE -> action;
      case ADD_NOISE -> "%s of deviation %s at rate %s".formatted(action, deviation, rate);
      case REMOVE_NEURON, REMOVE_INPUT, REMOVE_OUTPUT -> action + " " + index;
      default -> "%s %s, drawing from [%s, %s)".formatted(action, index, low, high);
    };
  }

  /** Writes the members of a {@code belay_mutation}, a word each. */
  void pack(long[] words, int first) {
    words[first] = kind.ordinal();
    words[first + 1] = index;
    words[first + 2] = Double.doubleToRawLongBits(low);
    words[first + 3] = Double.doubleToRawLongBits(high);
    words[first + 4] = Double.doubleToRawLongBits(rate);
    words[first + 5] = Double.doubleToRawLongBits(deviation);
  }
}
