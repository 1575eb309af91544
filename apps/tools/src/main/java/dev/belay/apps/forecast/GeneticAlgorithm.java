package dev.belay.apps.forecast;

import static dev.belay.ElementType.F32;
import static java.util.Comparator.comparingDouble;

import dev.belay.Cell;
import dev.belay.Matrix;
import dev.belay.NetworkShape;
import dev.belay.Offspring;
import dev.belay.Population;
import dev.belay.Scope;
import dev.belay.apps.evolve.Evolution;
import dev.belay.apps.evolve.Matrices;
import dev.belay.apps.evolve.Score;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Truncation selection over networks of mixed sizes. The host sees only their shapes and errors: it ranks them, and
 * chooses the parents and their mutations. Weights stay on the device.
 */
final class GeneticAlgorithm implements Evolution {
  private static final int VALIDATE_ONE_IN = 5;
  private static final int BREED_ONE_IN = 8;
  private static final double FIRST_WEIGHT_BOUND = 0.5;

  /** Early leaders differ widely, so one of them would often suit a short stretch of validation rows by luck. */
  private static final int FIRST_ELIGIBLE_GENERATION = 100;

  /**
   * Networks are ranked by {@code error * (1 + SIZE_PENALTY * weights / rows)}. That is like Akaike's criterion, but
   * milder, since few of a gated network's weights are free to fit noise.
   */
  private static final double SIZE_PENALTY = 0.2;

  private final Scope scope;
  private final Cell cell;
  private final Sequence training;

  // Networks are ranked on the rows between these two, and validated on those after.
  private final int warmUp;
  private final int firstValidationRow;

  private Population population;
  private Population leader;
  private Population winner;

  GeneticAlgorithm(Scope scope, Cell cell, Sequence training, int size, long seed) {
    this.scope = scope;
    this.cell = cell;
    this.training = training;
    firstValidationRow = training.length() - validationRows(training.length());
    warmUp = Math.min(Sequence.MAX_LAGS, firstValidationRow / 4);

    Variation variation = new Variation(new Random(seed));
    population = scope.population(Stream.generate(() -> variation.firstShape(cell)).limit(size).toList());
    scope.fillUniform(population, -FIRST_WEIGHT_BOUND, FIRST_WEIGHT_BOUND, seed);
    leader = copyOf(0);
    winner = scope.share(leader);
  }

  /** Returns how many of the last training rows are held out to choose the winner. */
  static int validationRows(int trainingRows) {
    return trainingRows / VALIDATE_ONE_IN;
  }

  /** Returns a population of one. */
  Population winner() {
    return winner;
  }

  @Override
  public Score advance(int generation, long seed) {
    double[] errors = training.errorsOf(scope, population, warmUp, firstValidationRow);
    List<Integer> ranking = rank(errors);
    int best = ranking.get(0);
    leader = replace(leader, copyOf(best));
    population = replace(population, scope.breed(population, chooseOffspring(ranking, new Random(seed)), seed));
    return new Score(errors[best], training.errorsOf(scope, leader, firstValidationRow, training.length())[0]);
  }

  @Override
  public int firstEligibleGeneration() {
    return FIRST_ELIGIBLE_GENERATION;
  }

  @Override
  public void keepLeader() {
    winner = replace(winner, scope.share(leader));
  }

  @Override
  public void save(DataOutput out) throws IOException {
    write(out, population);
    write(out, winner);
  }

  @Override
  public void restore(DataInput in) throws IOException {
    population = replace(population, read(in, population.size()));
    winner = replace(winner, read(in, 1));
  }

  /** Best first, and NaN last. */
  private List<Integer> rank(double[] errors) {
    double perWeight = SIZE_PENALTY / (firstValidationRow - warmUp);
    double[] costs = new double[errors.length];
    Arrays.setAll(costs, i -> errors[i] * (1 + perWeight * population.shape(i).weightCount()));
    return IntStream.range(0, costs.length).boxed().sorted(comparingDouble(i -> costs[i])).toList();
  }

  /** The best network lives on unchanged. */
  private List<Offspring> chooseOffspring(List<Integer> ranking, Random random) {
    Variation variation = new Variation(random);
    int parents = Math.max(1, ranking.size() / BREED_ONE_IN);
    List<Offspring> offspring = new ArrayList<>(List.of(Offspring.copyOf(ranking.get(0))));
    while (offspring.size() < ranking.size()) {
      int parent = ranking.get(random.nextInt(parents));
      offspring.add(new Offspring(parent, variation.mutationOf(population.shape(parent))));
    }
    return offspring;
  }

  private Population copyOf(int index) {
    return scope.breed(population, List.of(Offspring.copyOf(index)), /* seed= */ 0);
  }

  /** Generations outlive any nested scope, so each is closed when the next takes its place. */
  private static Population replace(Population old, Population next) {
    old.close();
    return next;
  }

  /** The state of the networks is left out, since every run starts by resetting it. */
  private void write(DataOutput out, Population networks) throws IOException {
    for (int i = 0; i < networks.size(); i++) {
      out.writeInt(networks.shape(i).neurons());
      out.writeInt(networks.shape(i).inputs());
    }
    try (Matrix weights = scope.weights(networks)) {
      Matrices.save(out, weights);
    }
  }

  private Population read(DataInput in, int size) throws IOException {
    List<NetworkShape> shapes = new ArrayList<>();
    while (shapes.size() < size) {
      shapes.add(new NetworkShape(cell, /* neurons= */ in.readInt(), /* inputs= */ in.readInt(), /* outputs= */ 1));
    }
    Population networks = scope.population(shapes);
    try (Matrix weights = scope.zeros(F32, size, networks.weightCount())) {
      Matrices.restore(scope, in, weights);
      scope.setWeights(networks, weights);
    }
    return networks;
  }
}
