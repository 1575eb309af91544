package dev.belay;

import static dev.belay.NetworkPart.HIDDEN_STATE;
import static dev.belay.NetworkPart.WEIGHTS;
import static dev.belay.NetworkTest.assertClose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.belay.reference.Plain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PopulationTest extends OnEachDevice {
  /** A different network has the most inputs, the most outputs and the most weights. */
  private static final List<NetworkShape> SHAPES =
      List.of(
          new NetworkShape(Cell.SUMMED_GATE, 3, 5, 1),
          new NetworkShape(Cell.LSTM, 9, 2, 2),
          new NetworkShape(Cell.GRU, 2, 1, 4));

  private static final int INPUTS = 5;
  private static final int OUTPUTS = 4;
  private static final int WEIGHT_COUNT = 4 * 9 * (2 + 9 + 2) + 2 * (9 + 1);
  private static final int STEPS = 6;

  private final Random random = new Random(1);
  private final List<RandomNetwork> plain = SHAPES.stream().map(shape -> new RandomNetwork(random, shape)).toList();
  private Population population;

  @BeforeEach
  void gatherNetworks() {
    population = scope.populationOf(plain.stream().map(each -> each.upload(scope)).toList());
  }

  @Test
  void knowsItsShapesAndTheMostThatAnyNeeds() {
    assertThat(shapesOf(population)).isEqualTo(SHAPES);
    assertThat(population.inputs()).isEqualTo(INPUTS);
    assertThat(population.outputs()).isEqualTo(OUTPUTS);
    assertThat(population.weightCount()).isEqualTo(WEIGHT_COUNT);
    assertThat(population).hasToString("3 networks (at most 5 inputs, 4 outputs and 488 weights) on " + deviceId);
  }

  @Test
  void oneMadeFromShapesStartsAsZerosAndIsFilledByItsSeed() {
    Population made = scope.population(SHAPES);
    assertThat(shapesOf(made)).isEqualTo(SHAPES);
    assertThat(scope.weights(made).toFloatArray()).containsOnly(0);

    scope.fillUniform(made, 2, 3, 7);
    assertThat(Arrays.stream(Plain.widen(scope.member(made, 1).toFloatArray(WEIGHTS))))
        .allMatch(weight -> weight >= 2 && weight < 3);
    scope.fillUniform(population, 2, 3, 7);
    assertThat(scope.weights(population).toFloatArray()).isEqualTo(scope.weights(made).toFloatArray());
    scope.fillUniform(population, 2, 3, 8);
    assertThat(scope.weights(population).toFloatArray()).isNotEqualTo(scope.weights(made).toFloatArray());
  }

  @Test
  void stepsWithOneInputForAllOrOneForEach() {
    float[][] shared = Plain.uniformRows(random, 1, INPUTS);
    float[][] own = Plain.uniformRows(random, SHAPES.size(), INPUTS);
    float[][] first = scope.step(population, scope.matrix(shared)).toFloatRows();
    float[][] second = scope.step(population, scope.matrix(own)).toFloatRows();
    for (int n = 0; n < SHAPES.size(); n++) {
      assertClose(first[n], expectedStep(n, shared[0]));
      assertClose(second[n], expectedStep(n, own[n]));
    }
  }

  @Test
  void aClosedLoopStepsIntoItsOwnInputs() {
    float[][] start = Plain.uniformRows(random, SHAPES.size(), INPUTS);
    Matrix signals = scope.matrix(start);
    MatrixView outputs = signals.sliceColumns(0, OUTPUTS);
    scope.stepInto(outputs, population, signals);
    for (int n = 0; n < SHAPES.size(); n++) {
      assertClose(outputs.toFloatRows()[n], expectedStep(n, start[n]));
      assertThat(signals.get(n, OUTPUTS)).isEqualTo(start[n][OUTPUTS]);
    }
  }

  @Test
  void aRunGivesEachNetworksStepsTogether() {
    float[][] inputs = Plain.uniformRows(random, STEPS, INPUTS);
    float[][] outputs = scope.run(population, scope.matrix(inputs)).toFloatRows();
    assertThat(outputs).hasDimensions(SHAPES.size() * STEPS, OUTPUTS);
    for (int row = 0; row < outputs.length; row++) {
      assertClose(outputs[row], expectedStep(row / STEPS, inputs[row % STEPS]));
    }
  }

  @ParameterizedTest(name = "after {0} steps")
  @ValueSource(ints = {0, 2, STEPS})
  void errorsAreSumsOfSquaresOverOwnOutputsAfterTheWarmUp(int warmUp) {
    float[][] inputs = Plain.uniformRows(random, STEPS, INPUTS);
    float[][] targets = Plain.uniformRows(random, STEPS, OUTPUTS);
    double[] expected = new double[SHAPES.size()];
    for (int n = 0; n < expected.length; n++) {
      for (int t = 0; t < STEPS; t++) {
        double[] output = plain.get(n).step(inputs[t]);
        for (int o = 0; o < output.length && t >= warmUp; o++) {
          expected[n] += Math.pow(output[o] - targets[t][o], 2);
        }
      }
    }
    Matrix errors =
        warmUp == 0
            ? scope.errors(population, scope.matrix(inputs), scope.matrix(targets))
            : scope.errors(population, scope.matrix(inputs), scope.matrix(targets), warmUp);
    assertThat(errors.columns()).isEqualTo(1);
    assertThat(Plain.widen(errors.toFloatArray())).containsExactly(expected, within(1e-3));
  }

  @ParameterizedTest
  @EnumSource
  void aNetworksErrorHasTheSameBitsInAnyCompanyPlaceOrStream(Cell cell) {
    Population alone = scope.population(List.of(new NetworkShape(cell, 17, 3, 2)));
    Population others = scope.population(List.of(new NetworkShape(Cell.GRU, 90, 3, 2), alone.shape(0)));
    scope.fillUniform(alone, -1, 1, 1);
    scope.fillUniform(others, -1, 1, 2);
    List<Network> crowd = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      crowd.add(i % 33 == 0 ? scope.member(alone, 0) : scope.member(others, i % 2));
    }
    Population together = scope.populationOf(crowd);
    Matrix series = scope.uniform(ElementType.F32, 40, 3, -1, 1, 3);
    Matrix wanted = scope.uniform(ElementType.F32, 40, 2, -1, 1, 4);

    float expected = scope.errors(alone, series, wanted).toFloatArray()[0];
    try (Scope elsewhere = context.scope()) {
      float[] errors = elsewhere.errors(together, series, wanted).toFloatArray();
      assertThat(expected).isPositive().isNotEqualTo(errors[1]);
      assertThat(new float[] {errors[0], errors[33], errors[66], errors[99]}).containsOnly(expected);
    }
  }

  @Test
  void aNetworkThatGivesNanSpoilsOnlyItsOwnError() {
    Matrix inputs = scope.matrix(Plain.uniformRows(random, STEPS, INPUTS));
    Matrix targets = scope.matrix(Plain.uniformRows(random, STEPS, OUTPUTS));
    scope.reset(population);
    float[] before = scope.errors(population, inputs, targets).toFloatArray();

    scope.write(scope.member(population, 1), NetworkPart.READOUT_BIAS, HostArray.of(new float[] {Float.NaN, 0}));
    scope.reset(population);
    assertThat(scope.errors(population, inputs, targets).toFloatArray())
        .isEqualTo(new float[] {before[0], Float.NaN, before[2]});
  }

  @Test
  void weightsAreRowsThatEndInZeros() {
    float[][] given = Plain.uniformRows(random, SHAPES.size(), WEIGHT_COUNT);
    float[][] before = scope.weights(population).toFloatRows();
    scope.setWeights(population, scope.matrix(given));
    for (int n = 0; n < SHAPES.size(); n++) {
      float[] original = plain.get(n).weights();
      assertThat(before[n]).isEqualTo(Arrays.copyOf(original, WEIGHT_COUNT));
      assertThat(scope.member(population, n).toFloatArray(WEIGHTS)).isEqualTo(Arrays.copyOf(given[n], original.length));
    }
  }

  @Test
  void aMemberAndASharedHandleSeeChangesAndOutliveTheOriginal() {
    Network member = scope.member(population, 2);
    Population shared = scope.share(population);
    assertThat(member.shape()).isEqualTo(SHAPES.get(2));
    scope.reset(population);
    population.close();

    assertThat(member.toFloatArray(HIDDEN_STATE)).containsExactly(0, 0);
    scope.write(member, HIDDEN_STATE, HostArray.of(new float[] {1, 2}));
    assertThat(scope.member(shared, 2).toFloatArray(HIDDEN_STATE)).containsExactly(1, 2);
    assertRefused(ClosedException.class, () -> scope.weights(population), "population", "closed");
  }

  @Test
  void gatheredNetworksAreCopies() {
    Network network = plain.get(0).upload(scope);
    Population twice = scope.populationOf(List.of(network, network));
    scope.reset(scope.member(twice, 0));
    float[] state = plain.get(0).parts.get(HIDDEN_STATE);
    assertThat(network.toFloatArray(HIDDEN_STATE)).isEqualTo(state);
    assertThat(scope.member(twice, 1).toFloatArray(HIDDEN_STATE)).isEqualTo(state);
  }

  @Test
  void eachOffspringIsItsParentWithItsMutation() {
    List<Offspring> offspring =
        List.of(
            Offspring.copyOf(2),
            new Offspring(1, Mutation.insertNeuron(4, 0.5, 0.5)),
            new Offspring(0, Mutation.removeInput(3)),
            new Offspring(2, Mutation.insertOutput(0, -1, -1)));
    Population children = scope.breed(population, offspring, 1);
    assertThat(List.of(children.size(), children.inputs(), children.outputs())).containsExactly(4, 4, 5);
    for (int i = 0; i < offspring.size(); i++) {
      Network parent = plain.get(offspring.get(i).parent()).upload(scope);
      Network expected = scope.mutate(parent, offspring.get(i).mutation(), 0);
      Network child = scope.member(children, i);
      assertThat(child.shape()).isEqualTo(expected.shape());
      assertThat(child.toFloatArray(WEIGHTS)).isEqualTo(expected.toFloatArray(WEIGHTS));
      assertThat(child.toFloatArray(HIDDEN_STATE)).isEqualTo(expected.toFloatArray(HIDDEN_STATE));
    }
  }

  @Test
  void thousandsOfOffspringEachGetTheirOwnNudge() {
    int weights = (int) SHAPES.get(2).weightCount();
    List<Offspring> offspring =
        IntStream.range(0, 4096).mapToObj(i -> new Offspring(i % 3, Mutation.nudgeWeight(i % weights, 1, 2))).toList();
    float[][] parents = scope.weights(population).toFloatRows();
    float[][] children = scope.weights(scope.breed(population, offspring, 1)).toFloatRows();
    for (int i = 0; i < offspring.size(); i++) {
      float[] parent = parents[i % 3];
      float[] child = children[i];
      assertThat(IntStream.range(0, WEIGHT_COUNT).filter(w -> child[w] != parent[w])).containsExactly(i % weights);
    }
    assertThat(scope.weights(scope.breed(population, offspring, 1)).toFloatRows()).isEqualTo(children);
    assertThat(scope.weights(scope.breed(population, offspring, 2)).toFloatRows()[0]).isNotEqualTo(children[0]);
  }

  @Test
  void aPopulationOfNoneIsRefused() {
    assertRefused(ShapeException.class, () -> scope.population(List.of()), "0 networks", "at least 1");
    assertRefused(ShapeException.class, () -> scope.populationOf(List.of()), "0 networks", "at least 1");
    assertRefused(ShapeException.class, () -> scope.breed(population, List.of(), 0), "0 networks", "at least 1");
  }

  @Test
  void anIndexOutsideThePopulationIsRefused() {
    List<Offspring> lastIsWrong = List.of(Offspring.copyOf(0), Offspring.copyOf(7));
    assertRefused(IndexOutOfBoundsException.class, () -> population.shape(7), "7", "3");
    assertRefused(IndexOutOfBoundsException.class, () -> scope.member(population, 7), "7", "3");
    assertRefused(IndexOutOfBoundsException.class, () -> scope.breed(population, lastIsWrong, 0), "7", "3");
    assertRefused(IndexOutOfBoundsException.class, () -> population.shape(-1), "index is negative: -1");
    assertRefused(IndexOutOfBoundsException.class, () -> scope.member(population, -1), "index is negative: -1");
    assertRefused(IndexOutOfBoundsException.class, () -> Offspring.copyOf(-1), "parent is negative: -1");
  }

  @Test
  void aRefusedCallLeavesWeightsAndStateAlone() {
    Matrix inputs = zeros(STEPS, INPUTS);
    Matrix targets = zeros(STEPS, OUTPUTS);
    Matrix doubles = scope.zeros(ElementType.F64, 1, INPUTS);
    assertRefused(ShapeException.class, () -> scope.step(population, zeros(1, 7)), "7", "5");
    assertRefused(ShapeException.class, () -> scope.step(population, zeros(2, INPUTS)), "2", "3");
    assertRefused(ShapeException.class, () -> scope.stepInto(zeros(3, 7), population, zeros(1, INPUTS)), "7", "4");
    assertRefused(ShapeException.class, () -> scope.run(population, inputs.transpose()), "6", "5");
    assertRefused(ShapeException.class, () -> scope.errors(population, inputs, zeros(7, OUTPUTS)), "7", "6");
    assertRefused(ShapeException.class, () -> scope.setWeights(population, zeros(3, 487)), "487", "488");
    assertRefused(ElementTypeException.class, () -> scope.run(population, doubles), "f64", "f32");
    assertRefused(IndexOutOfBoundsException.class, () -> scope.errors(population, inputs, targets, 7), "7", "6");
    assertRefused(IllegalArgumentException.class, () -> scope.errors(population, inputs, targets, -1), "warmUp");
    assertRefused(IllegalArgumentException.class, () -> scope.fillUniform(population, 1, -1, 0), "-1");
    for (int n = 0; n < SHAPES.size(); n++) {
      Network member = scope.member(population, n);
      plain.get(n).parts.forEach((part, values) -> assertThat(member.toFloatArray(part)).isEqualTo(values));
    }
  }

  @Test
  void objectsOfAnotherContextAreRefused() {
    try (Context own = Context.open(device);
        Scope other = own.scope()) {
      List<Network> mixed = List.of(other.network(SHAPES.get(0)), scope.network(SHAPES.get(0)));
      assertRefused(WrongContextException.class, () -> other.populationOf(mixed), "context");
      assertRefused(WrongContextException.class, () -> other.member(population, 0), "population", "context");
      assertRefused(WrongContextException.class, () -> other.share(population), "population", "context");
      assertRefused(WrongContextException.class, () -> other.reset(population), "context");
    }
  }

  @Test
  void aRunThatMustFirstReclaimMemoryAdvancesTheStateOnce() {
    int mebibyte = 1 << 20;
    List<NetworkShape> wide = Collections.nCopies(64, new NetworkShape(Cell.SUMMED_GATE, 1, 1, 1024));
    float[][] inputs = Plain.uniformRows(random, 16, 1);
    Population unhindered = scope.population(wide);
    scope.run(unhindered, scope.matrix(inputs));

    try (Context limited = Context.open(device, ContextOptions.defaults().withMemoryLimitBytes(16 * mebibyte));
        Scope cramped = limited.scope()) {
      Population hindered = cramped.population(wide);
      Matrix resident = cramped.matrix(inputs);
      cramped.zeros(ElementType.U8, 13, mebibyte); // Dropped unclosed, it leaves no room for 4 MiB of outputs.
      cramped.run(hindered, resident);
      assertThat(cramped.member(hindered, 63).toFloatArray(NetworkPart.CELL_STATE))
          .isEqualTo(scope.member(unhindered, 63).toFloatArray(NetworkPart.CELL_STATE));
    }
  }

  private double[] expectedStep(int network, float[] input) {
    return Arrays.copyOf(plain.get(network).step(input), OUTPUTS);
  }

  private Matrix zeros(int rows, int columns) {
    return scope.zeros(ElementType.F32, rows, columns);
  }

  private static List<NetworkShape> shapesOf(Population population) {
    return IntStream.range(0, population.size()).mapToObj(population::shape).toList();
  }
}
