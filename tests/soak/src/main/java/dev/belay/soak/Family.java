package dev.belay.soak;

import dev.belay.Scope;
import java.util.function.BiFunction;
import java.util.random.RandomGenerator;

/**
 * One kind of work.
 *
 * @param prepare puts random data on the device, in the given scope, and returns what to do with it
 */
record Family(String name, BiFunction<Scope, RandomGenerator, Exercise> prepare) {
  /** Leaves the prepared data as it is, so that any number of threads may run it at once. */
  interface Exercise {
    /**
     * Computes something from the data, in the given scope, and compares it with plain Java's answer.
     *
     * @throws WrongResultException if they differ
     */
    void run(Scope scope, RandomGenerator random);
  }
}
