package dev.belay;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * The part of a {@link Scope} that makes, scores and breeds populations of gated networks.
 *
 * <p>The matrices here are f32, and as wide as the widest network needs. A narrower network reads the first columns of
 * its input and targets; the outputs that it lacks are 0, and do not count in its error. A network's results never
 * depend on the other networks, or on its position among them.
 */
public sealed interface PopulationOperations permits Scope {
  /** Returns a network for each shape, with weights and state of zeros. There must be at least one. */
  default Population population(List<NetworkShape> shapes) {
    NetworkShape[] all = members("population", requireNonNull(shapes, "shapes"), NetworkShape[]::new, "shape");
    Structs.NetworkShape[] structs = new Structs.NetworkShape[all.length];
    Arrays.setAll(structs, index -> all[index].struct());
    return own(stream -> Native.populationCreate(stream, structs));
  }

  /** Returns copies of the networks, state included. There must be at least one. */
  default Population populationOf(List<Network> networks) {
    Network[] all = members("populationOf", requireNonNull(networks, "networks"), Network[]::new, "network");
    return own(stream -> Native.populationGather(stream, all));
  }

  /**
   * Loads a file that {@link Population#save} wrote, on this or any other device.
   *
   * @param file a path in the default file system
   * @throws java.io.UncheckedIOException if it cannot be read
   * @throws FileFormatException if it is truncated, damaged, of another kind, or of a newer version
   */
  default Population loadPopulation(Path file) {
    byte[] name = FileNames.encode(file);
    return own(stream -> Native.populationLoad(stream, name));
  }

  /**
   * Returns one network without copying it, so that a change to it or to the population shows in both. It is owned by
   * this scope, and keeps the whole population's memory allocated until it is closed; {@link Scope#mutate} with
   * {@link Mutation#none} makes a copy that does not.
   */
  default Network member(Population population, int index) {
    self().requireOwnContext(population, "population");
    Checks.index(index, "index");
    return new Network(self().own(unused -> Native.populationShareMember(population, index), Native::networkDestroy));
  }

  /**
   * Sets every weight to a uniform random number from {@code low}, inclusive, to {@code high}. Each number depends only
   * on the seed, the network's index and the weight's, and is the same on every device. The state is unchanged.
   */
  default void fillUniform(Population target, double low, double high, long seed) {
    requireNonNull(target, "target");
    self().run(stream -> Native.populationFillUniform(stream, target, low, high, seed));
  }

  /**
   * Returns a copy of each network's {@link NetworkPart#WEIGHTS} as a row, for optimisers that work on matrices. A row
   * is padded with zeros after its network's last weight.
   */
  default Matrix weights(Population population) {
    requireNonNull(population, "population");
    return self().ownMatrix(stream -> Native.populationCopyWeights(stream, population));
  }

  /** Overwrites the weights from a matrix like that of {@link #weights}. The padding of each row is ignored. */
  default void setWeights(Population target, MatrixView weights) {
    requireNonNull(target, "target");
    requireNonNull(weights, "weights");
    self().run(stream -> Native.populationSetWeights(stream, target, weights));
  }

  /** Sets every network's state to zeros. */
  default void reset(Population population) {
    requireNonNull(population, "population");
    self().run(stream -> Native.populationReset(stream, population));
  }

  /**
   * Advances every network by one step, and returns a row of outputs for each.
   *
   * @param inputs one row for all, or a row for each network
   */
  default Matrix step(Population population, MatrixView inputs) {
    requireNonNull(population, "population");
    requireNonNull(inputs, "inputs");
    return self().ownMatrix(stream -> Native.populationStep(stream, population, inputs));
  }

  /**
   * As {@link #step}, into an existing matrix. The target may overlap the inputs, so a closed loop needs only one
   * matrix.
   */
  default void stepInto(MatrixView target, Population population, MatrixView inputs) {
    requireNonNull(target, "target");
    requireNonNull(population, "population");
    requireNonNull(inputs, "inputs");
    self().run(stream -> Native.populationStepInto(stream, target, population, inputs));
  }

  /**
   * Advances every network by a step for each of the T rows of {@code inputs}, in a few launches whatever T is. Row
   * {@code n * T + t} of the result is network n's output at step t.
   */
  default Matrix run(Population population, MatrixView inputs) {
    requireNonNull(population, "population");
    requireNonNull(inputs, "inputs");
    return self().ownMatrix(stream -> Native.populationRun(stream, population, inputs));
  }

  /**
   * As {@link #run}, but returns only each network's sum of squared differences from the targets, as one column. The
   * run starts from the present state and advances it, so call {@link #reset} first to start from a state of zeros. A
   * network that produces NaN affects only its own error.
   *
   * @param targets a row for each step
   */
  default Matrix errors(Population population, MatrixView inputs, MatrixView targets) {
    return errors(population, inputs, targets, 0);
  }

  /** As {@link #errors(Population, MatrixView, MatrixView)}, without counting the first {@code warmUp} steps. */
  default Matrix errors(Population population, MatrixView inputs, MatrixView targets, long warmUp) {
    requireNonNull(population, "population");
    requireNonNull(inputs, "inputs");
    requireNonNull(targets, "targets");
    Structs.SequenceOptions options = new Structs.SequenceOptions(Checks.size(warmUp, "warmUp"));
    return self().ownMatrix(stream -> Native.populationErrors(stream, population, inputs, targets, options));
  }

  /**
   * Returns the next generation, made on the device in one launch: network i is a copy of offspring i's parent, state
   * included, with its mutation. Each random number depends only on the seed, i and the weight's index. The parents are
   * unchanged.
   */
  default Population breed(Population parents, List<Offspring> offspring, long seed) {
    requireNonNull(parents, "parents");
    Offspring[] all = members("breed", requireNonNull(offspring, "offspring"), Offspring[]::new, "offspring");
    Structs.Offspring[] structs = new Structs.Offspring[all.length];
    Arrays.setAll(structs, index -> all[index].struct());
    return own(stream -> Native.populationBreed(stream, parents, structs, seed));
  }

  /** Copies a list with an element for each network of a new population. */
  private static <T> T[] members(String operation, List<T> list, IntFunction<T[]> newArray, String noun) {
    Limits.require(operation, list.size(), "networks", Limits.NETWORKS_PER_POPULATION);
    return Checks.elements(list.toArray(newArray), noun);
  }

  private Population own(Function<DeviceStream, Long> create) {
    return new Population(self().own(create, Native::populationDestroy));
  }

  private Scope self() {
    return (Scope) this;
  }
}
