package dev.belay.soak;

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
import dev.belay.reference.Plain;
import dev.belay.reference.PlainNetwork;
import dev.belay.reference.PlainPerceptron;
import dev.belay.reference.PlainPerceptron.Layer;
import dev.belay.reference.PlainShape;
import dev.belay.soak.Family.Exercise;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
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
  private static final PlainPerceptron PLAIN_MLP =
      new PlainPerceptron(new Layer(HIDDEN, false, Math::tanh), new Layer(OUTPUTS, false, x -> x));

  private NetworkFamilies() {}

  private static Exercise networks(Scope owner, RandomGenerator seed) {
    NetworkShape shape = shape(seed, count(seed), count(seed));
    Table weights = Table.fractions(seed, 1, (int) shape.weightCount());
    Network parent = owner.network(shape, Map.of(NetworkPart.WEIGHTS, HostArray.of(weights.floats())));
    return (scope, random) -> {
      Network network = scope.mutate(parent, Mutation.none(), 0);
      PlainNetwork plain = plain(shape, weights.floats());
      for (int step = 0; step < 2; step++) {
        Table input = Table.fractions(random, 1, shape.inputs());
        Expect.nearly("the output", scope.step(network, input.floats()), plain.step(input.floats()));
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
        PlainNetwork plain = plain(shapes.get(chosen[i]), weights.floatRows()[chosen[i]]);
        expected[i] = Plain.sumOfSquares(plain::step, inputs.floatRows(), targets.floatRows());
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
      double[] expected =
          Stream.of(weights.floatRows())
              .mapToDouble(row -> PLAIN_MLP.sumOfSquares(row, inputs.floatRows(), targets.floatRows()) / 2)
              .toArray();
      Expect.nearly("the errors", errors.toFloatArray(), expected);
    };
  }

  private static PlainNetwork plain(NetworkShape shape, float[] weights) {
    PlainShape sizes = new PlainShape(shape.cell().name(), shape.neurons(), shape.inputs(), shape.outputs());
    return PlainNetwork.ofWeights(sizes, weights);
  }

  private static NetworkShape shape(RandomGenerator random, int inputs, int outputs) {
    Cell cell = Cell.values()[random.nextInt(Cell.values().length)];
    return new NetworkShape(cell, 1 + random.nextInt(MAX_NEURONS), inputs, outputs);
  }

  private static int count(RandomGenerator random) {
    return 1 + random.nextInt(MAX_COUNT);
  }
}
