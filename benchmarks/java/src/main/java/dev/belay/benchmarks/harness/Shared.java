package dev.belay.benchmarks.harness;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;

/** An experiment whose result several rows show. It runs once, when the first of them is measured. */
public final class Shared<T> {
  private final Experiment<T> experiment;

  /** Each returns the experiment's result, or throws what it threw. */
  private final Map<Settings, Callable<T>> replays = new HashMap<>();

  /** As {@link Measurement}, with any result. */
  @FunctionalInterface
  public interface Experiment<T> {
    /** Runs it, and checks what it computes. */
    T run(Settings settings) throws Exception;
  }

  /** Runs nothing yet. */
  public Shared(Experiment<T> experiment) {
    this.experiment = experiment;
  }

  /** Returns the measurement of one speed in the result. */
  public Measurement figure(ToDoubleFunction<T> speed) {
    return settings -> speed.applyAsDouble(replays.computeIfAbsent(settings, this::record).call());
  }

  private Callable<T> record(Settings settings) {
    try {
      T result = experiment.run(settings);
      return () -> result;
    } catch (Exception e) {
      return () -> {
        throw e;
      };
    }
  }
}
