package dev.belay;

import dev.belay.Constants.MutationKind;
import java.util.Locale;

/**
 * How a child differs from its parent, a gated network; see {@link Scope#mutate} and {@link Scope#breed}. Everything
 * else is copied unchanged. Its values are checked when it is applied. Immutable, and compared by value.
 */
public final class Mutation {
  private static final Mutation NONE = new Mutation(MutationKind.NONE, 0, 0, 0, 0, 0);

  final Structs.Mutation struct;

  private final MutationKind kind;

  private Mutation(MutationKind kind, long index, double low, double high, double rate, double deviation) {
    this.struct = new Structs.Mutation(kind.code, Checks.index(index, "index"), low, high, rate, deviation);
    this.kind = kind;
  }

  /** Changes nothing: the child is a copy. */
  public static Mutation none() {
    return NONE;
  }

  /**
   * Adds a uniform random number from {@code low}, inclusive, to {@code high} to one weight.
   *
   * @param index the weight's position in {@link NetworkPart#WEIGHTS}
   */
  public static Mutation nudgeWeight(long index, double low, double high) {
    return new Mutation(MutationKind.NUDGE_WEIGHT, index, low, high, 0, 0);
  }

  /** Adds normal noise of mean 0 to each weight, with probability {@code rate}. */
  public static Mutation addNoise(double rate, double deviation) {
    return new Mutation(MutationKind.ADD_NOISE, 0, 0, 0, rate, deviation);
  }

  /**
   * Adds a neuron, whose state is 0. Its weights are drawn from {@code low}, inclusive, to {@code high}, or equal
   * {@code low} if {@code high} does.
   *
   * @param index the new neuron's position, which may be one past the last
   */
  public static Mutation insertNeuron(int index, double low, double high) {
    return new Mutation(MutationKind.INSERT_NEURON, index, low, high, 0, 0);
  }

  /** As {@link #insertNeuron}, for an input. */
  public static Mutation insertInput(int index, double low, double high) {
    return new Mutation(MutationKind.INSERT_INPUT, index, low, high, 0, 0);
  }

  /** As {@link #insertNeuron}, for an output. */
  public static Mutation insertOutput(int index, double low, double high) {
    return new Mutation(MutationKind.INSERT_OUTPUT, index, low, high, 0, 0);
  }

  /** Removes a neuron, with its weights and state. A network's only neuron cannot be removed. */
  public static Mutation removeNeuron(int index) {
    return new Mutation(MutationKind.REMOVE_NEURON, index, 0, 0, 0, 0);
  }

  /** As {@link #removeNeuron}, for an input. */
  public static Mutation removeInput(int index) {
    return new Mutation(MutationKind.REMOVE_INPUT, index, 0, 0, 0, 0);
  }

  /** As {@link #removeNeuron}, for an output. */
  public static Mutation removeOutput(int index) {
    return new Mutation(MutationKind.REMOVE_OUTPUT, index, 0, 0, 0, 0);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Mutation that && struct.equals(that.struct);
  }

  @Override
  public int hashCode() {
    return struct.hashCode();
  }

  @Override
  public String toString() {
    String action = kind.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    return switch (kind) {
      case NONE -> action;
      case ADD_NOISE -> "%s of deviation %s at rate %s".formatted(action, struct.deviation(), struct.rate());
      case REMOVE_NEURON, REMOVE_INPUT, REMOVE_OUTPUT -> action + " " + struct.index();
      case NUDGE_WEIGHT, INSERT_NEURON, INSERT_INPUT, INSERT_OUTPUT ->
          "%s %s, drawing from [%s, %s)".formatted(action, struct.index(), struct.low(), struct.high());
    };
  }
}
