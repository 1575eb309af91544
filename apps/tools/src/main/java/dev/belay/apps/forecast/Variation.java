package dev.belay.apps.forecast;

import dev.belay.Cell;
import dev.belay.Mutation;
import dev.belay.NetworkShape;
import java.util.Random;

/** The chance in a genetic algorithm: the first shapes, and how a child differs from its parent. */
final class Variation {
  /** A lone summed-gate neuron has outputs of one sign only: a dead end, which its small size would make attractive. */
  private static final int MIN_NEURONS = 2;

  private static final int MAX_FIRST_NEURONS = 6;
  private static final int MAX_NEURONS = 16;
  private static final double RESIZE_CHANCE = 0.1;

  /** A new neuron or input has small weights, and so lives long enough to become useful. */
  private static final double NEWCOMER_BOUND = 0.05;

  private static final double LEAST_RATE = 0.05;
  private static final double LEAST_DEVIATION = 0.01;
  private static final double MOST_DEVIATION = 0.3;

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
    // Inputs come and go at the far end, so that the others keep their meaning.
    return switch (random.nextInt(4)) {
      case 0 -> neurons < MAX_NEURONS ? Mutation.insertNeuron(neurons, -NEWCOMER_BOUND, NEWCOMER_BOUND) : noise();
      case 1 -> neurons > MIN_NEURONS ? Mutation.removeNeuron(random.nextInt(neurons)) : noise();
      case 2 -> lags < Sequence.MAX_LAGS ? Mutation.insertInput(lags + 1, -NEWCOMER_BOUND, NEWCOMER_BOUND) : noise();
      default -> lags > 1 ? Mutation.removeInput(lags) : noise();
    };
  }

  /** Steps of every size are always on offer, so none has to be adapted. */
  private Mutation noise() {
    return Mutation.addNoise(logUniform(LEAST_RATE, 1), logUniform(LEAST_DEVIATION, MOST_DEVIATION));
  }

  private double logUniform(double low, double high) {
    return low * StrictMath.pow(high / low, random.nextDouble());
  }
}
