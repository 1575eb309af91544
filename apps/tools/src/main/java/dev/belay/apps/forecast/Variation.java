package dev.belay.apps.forecast;

import dev.belay.Cell;
import dev.belay.Mutation;
import dev.belay.NetworkShape;
import java.util.Random;

/** The random choices of the genetic algorithm: the initial shapes, and each child's mutation. */
final class Variation {
  /** A lone summed-gate neuron has outputs of one sign only: a dead end, which its small size would make attractive. */
  private static final int MIN_NEURONS = 2;

  private static final int MAX_FIRST_NEURONS = 6;
  private static final int MAX_NEURONS = 16;
  private static final double RESIZE_CHANCE = 0.1;

  /** A new neuron or input has small weights, and so lives long enough to become useful. */
  private static final double NEWCOMER_BOUND = 0.05;

  private static final double MIN_RATE = 0.05;
  private static final double MIN_DEVIATION = 0.01;
  private static final double MAX_DEVIATION = 0.3;

  private final Random random;

  Variation(Random random) {
    this.random = random;
  }

  NetworkShape firstShape(Cell cell) {
    int lags = 1 + random.nextInt(Sequence.MAX_LAGS);
    return new NetworkShape(cell, random.nextInt(MIN_NEURONS, MAX_FIRST_NEURONS + 1), 1 + lags, /* outputs= */ 1);
  }

  Mutation mutationOf(NetworkShape parent) {
    if (random.nextDouble() >= RESIZE_CHANCE) {
      return noise();
    }
    int neurons = parent.neurons();
    int lags = parent.inputs() - 1;
    // Only the longest lag is added or removed, so that the others keep their meaning.
    return switch (random.nextInt(4)) {
      case 0 -> neurons < MAX_NEURONS ? Mutation.insertNeuron(neurons, -NEWCOMER_BOUND, NEWCOMER_BOUND) : noise();
      case 1 -> neurons > MIN_NEURONS ? Mutation.removeNeuron(random.nextInt(neurons)) : noise();
      case 2 -> lags < Sequence.MAX_LAGS ? Mutation.insertInput(lags + 1, -NEWCOMER_BOUND, NEWCOMER_BOUND) : noise();
      default -> lags > 1 ? Mutation.removeInput(lags) : noise();
    };
  }

  /** Draws the rate and the deviation log-uniformly, so that no step size has to be adapted. */
  private Mutation noise() {
    return Mutation.addNoise(logUniform(MIN_RATE, 1), logUniform(MIN_DEVIATION, MAX_DEVIATION));
  }

  private double logUniform(double low, double high) {
    return low * StrictMath.pow(high / low, random.nextDouble());
  }
}
