package dev.belay;

import static java.util.Objects.requireNonNull;

/**
 * The part of a {@link Scope} that evolves networks or weight vectors of one shape. Nothing here needs the host, so a
 * whole generation can be {@linkplain RecordingOperations#record recorded}.
 *
 * <pre>{@code
 * Matrix parents = s.selectParents(fitness, Selection.tournament(4).withElites(2), seed);
 * s.breedInto(population, population, parents, Crossover.UNIFORM, Mutation.addNoise(0.1, 0.2), seed);
 * }</pre>
 */
public sealed interface EvolutionOperations permits Scope {
  /**
   * For n candidates, returns an n x 2 matrix of i64: a row for each child, with the indices of its two parents. The
   * elites come first, in order of fitness, each with -1 for its second parent.
   *
   * @param fitness a row or a column of any type. Higher is fitter, NaN is least fit, and a tie goes to the lower
   *     index.
   */
  default Matrix selectParents(MatrixView fitness, Selection selection, long seed) {
    requireNonNull(fitness, "fitness");
    requireNonNull(selection, "selection");
    return self().ownMatrix(stream -> Native.selectParents(stream, fitness, selection.struct, seed));
  }

  /**
   * Overwrites each network of {@code target} with a child of two of {@code parents}, by applying the crossover and
   * then the mutation. Every child's state is zeros. All the networks must have the same shape, and the two populations
   * may be the same.
   *
   * <p>The indices are checked on the device, so one that is out of range is reported like a checked kernel's fault: it
   * poisons the target, and the next {@link Scope#await} throws a {@link KernelFaultException}.
   *
   * @param parentIndices a row of two integers for each child. Where the second is -1, the child is an unchanged copy
   *     of the first parent.
   * @param mutation {@link Mutation#addNoise} or {@link Mutation#none}
   */
  default void breedInto(
      Population target,
      Population parents,
      MatrixView parentIndices,
      Crossover crossover,
      Mutation mutation,
      long seed) {
    requireNonNull(target, "target");
    requireNonNull(parents, "parents");
    requireNonNull(parentIndices, "parentIndices");
    int code = requireNonNull(crossover, "crossover").code;
    Structs.Mutation change = requireNonNull(mutation, "mutation").struct;
    self().run(stream -> Native.populationBreedInto(stream, target, parents, parentIndices, code, change, seed));
  }

  /** The same for f32 matrices with a vector of weights in each row, such as a perceptron's. They may overlap. */
  default void breedInto(
      MatrixView target,
      MatrixView parents,
      MatrixView parentIndices,
      Crossover crossover,
      Mutation mutation,
      long seed) {
    requireNonNull(target, "target");
    requireNonNull(parents, "parents");
    requireNonNull(parentIndices, "parentIndices");
    int code = requireNonNull(crossover, "crossover").code;
    Structs.Mutation change = requireNonNull(mutation, "mutation").struct;
    self().run(stream -> Native.matrixBreedInto(stream, target, parents, parentIndices, code, change, seed));
  }

  /**
   * Sets to zeros the state of each network whose value in {@code mask} is not zero.
   *
   * @param mask a row or a column of any type
   */
  default void reset(Population population, MatrixView mask) {
    requireNonNull(population, "population");
    requireNonNull(mask, "mask");
    self().run(stream -> Native.populationResetWhere(stream, population, mask));
  }

  private Scope self() {
    return (Scope) this;
  }
}
