package dev.belay.samples.soak;

import dev.belay.Activation;
import dev.belay.Cell;
import dev.belay.HostArray;
import dev.belay.Loss;
import dev.belay.Matrix;
import dev.belay.Mlp;
import dev.belay.Mutation;
import dev.belay.Network;
import dev.belay.NetworkPart;
import dev.belay.NetworkShape;
import dev.belay.Offspring;
import dev.belay.Population;
import dev.belay.Scope;
import dev.belay.samples.soak.Family.Exercise;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Work on networks. A step changes a gated network's state, so it is always a copy that takes it. */
final class NetworkFamilies {
  static final List<Family> ALL =
      List.of(
          new Family("networks", NetworkFamilies::networks),
          new Family("populations", NetworkFamilies::populations),
          new Family("perceptrons", NetworkFamilies::perceptrons));

  private static final int MAX_NEURONS = 12;
  private static final int MAX_COUNT = 5;

  // A GPU compiles a kernel for each architecture, so there is only one.
  private static final int INPUTS = 3;
  private static final int HIDDEN = 5;
  private static final int OUTPUTS = 2;
  private static final Mlp MLP =
      Mlp.withInputs(INPUTS).layer(HIDDEN, Activation.tanh()).layer(OUTPUTS, Activation.linear());

  private NetworkFamilies() {}

  private static Exercise networks(Scope owner, RandomGenerator seed) {
    NetworkShape shape = shape(seed, count(seed), count(seed));
    Table weights = Table.fractions(seed, 1, (int) shape.weightCount());
    Network parent = owner.network(shape, Map.of(NetworkPart.WEIGHTS, HostArray.of(weights.floats())));
    return (scope, random) -> {
      Network network = scope.mutate(parent, Mutation.none(), 0);
      PlainCell plain = new PlainCell(shape, weights.values());
      for (int step = 0; step < 2; step++) {
        Table input = Table.fractions(random, 1, shape.inputs());
        Expect.nearly("the output", scope.step(network, input.floats()), plain.step(input.values()));
      }
    };
  }

  private static Exercise populations(Scope owner, RandomGenerator seed) {
    List<NetworkShape> shapes = Stream.generate(() -> shape(seed, INPUTS, OUTPUTS)).limit(count(seed)).toList();
    Population parents = owner.population(shapes);
    Table weights = Table.fractions(seed, shapes.size(), (int) parents.weightCount());
    owner.setWeights(parents, weights.upload(owner));
    return (scope, random) -> {
      int[] chosen = random.ints(count(random), 0, shapes.size()).toArray();
      Population children = scope.breed(parents, Arrays.stream(chosen).mapToObj(Offspring::copyOf).toList(), 0);
      Table inputs = Table.fractions(random, count(random), INPUTS);
      Table targets = Table.fractions(random, inputs.rows(), OUTPUTS);
      Matrix errors = scope.errors(children, inputs.upload(scope), targets.upload(scope));
      double[] expected = new double[chosen.length];
      for (int i = 0; i < chosen.length; i++) {
        PlainCell plain = new PlainCell(shapes.get(chosen[i]), weights.row(chosen[i]));
        expected[i] = squaredError(row -> plain.step(inputs.row(row)), targets);
      }
      Expect.nearly("the errors", errors.toFloatArray(), expected);
    };
  }

  private static Exercise perceptrons(Scope owner, RandomGenerator seed) {
    Table weights = Table.fractions(seed, count(seed), (int) MLP.weightCount());
    Matrix candidates = weights.upload(owner);
    return (scope, random) -> {
      Table inputs = Table.fractions(random, count(random), INPUTS);
      Table targets = Table.fractions(random, inputs.rows(), OUTPUTS);
      Matrix errors =
          scope.errors(MLP, candidates, inputs.upload(scope), targets.upload(scope), Loss.HALF_SUM_OF_SQUARES);
      Expect.nearly(
          "the errors",
          errors.toFloatArray(),
          Table.fill(weights.rows(), i -> squaredError(row -> predict(weights.row(i), inputs.row(row)), targets) / 2));
    };
  }

  private static double[] predict(double[] weights, double[] input) {
    double[] hidden = Table.fill(HIDDEN, n -> Math.tanh(Table.sum(INPUTS, i -> weights[n * INPUTS + i] * input[i])));
    return Table.fill(OUTPUTS, n -> Table.sum(HIDDEN, i -> weights[HIDDEN * INPUTS + n * HIDDEN + i] * hidden[i]));
  }

  /** Asks for the outputs of each row once, in order. */
  private static double squaredError(IntFunction<double[]> outputsOfRow, Table targets) {
    return Table.sum(
        targets.rows(),
        row -> {
          double[] outputs = outputsOfRow.apply(row);
          return Table.sum(outputs.length, i -> Math.pow(outputs[i] - targets.at(row, i), 2));
        });
  }

  private static NetworkShape shape(RandomGenerator random, int inputs, int outputs) {
    Cell cell = Cell.values()[random.nextInt(Cell.values().length)];
    return new NetworkShape(cell, 1 + random.nextInt(MAX_NEURONS), inputs, outputs);
  }

  private static int count(RandomGenerator random) {
    return 1 + random.nextInt(MAX_COUNT);
  }
}
