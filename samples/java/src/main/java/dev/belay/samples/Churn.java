package dev.belay.samples;

import dev.belay.Cell;
import dev.belay.Context;
import dev.belay.Device;
import dev.belay.HostArray;
import dev.belay.Network;
import dev.belay.NetworkPart;
import dev.belay.NetworkShape;
import dev.belay.Scope;
import dev.belay.cli.Console;
import dev.belay.cli.Converters;
import dev.belay.cli.Program;
import dev.belay.cli.Require;
import dev.belay.reference.Plain;
import dev.belay.reference.PlainNetwork;
import dev.belay.reference.PlainShape;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;

/** The load that neuroevolution puts on a device: many threads that each upload, step and free small networks. */
@Command(
    name = "churn",
    description = {
      "Runs random gated networks from many threads, and checks every output.",
      "Succeeds only if all agree with plain Java in double precision."
    })
public final class Churn implements Program {
  private static final int MAX_TASKS = 10_000_000;
  private static final int MAX_THREADS = 1000;
  private static final int PROGRESS_NOTES = 10;

  private static final int MAX_NEURONS = 100;
  private static final int MAX_INPUTS = 800;
  private static final int MAX_OUTPUTS = 30;
  private static final List<String> PARTS =
      List.of("HIDDEN_STATE", "CELL_STATE", "READOUT", "W_OUT", "W_IN", "W_CHANGE", "U_OUT", "U_IN", "U_CHANGE");

  /** Rounding to float moves an output by about 1e-5; a wrong weight moves it by about 1. */
  private static final double TOLERANCE = 5e-4;

  /** Some networks are chaotic and amplify rounding without bound, so the check restarts from the device's state. */
  private static final int STEPS_PER_RESTART = 10;

  @Option(
      names = "--tasks",
      paramLabel = "N",
      converter = Converters.Count.class,
      showDefaultValue = Visibility.ALWAYS,
      description = "How many networks to run.")
  private int tasks = 2000;

  @Option(
      names = "--threads",
      paramLabel = "N",
      converter = Converters.Count.class,
      showDefaultValue = Visibility.ALWAYS,
      description = "How many threads share the device.")
  private int threads = 50;

  @Option(
      names = "--steps",
      paramLabel = "N",
      converter = Converters.Count.class,
      showDefaultValue = Visibility.ALWAYS,
      description = "How many steps each network takes.")
  private int steps = 5;

  @Option(
      names = "--seed",
      paramLabel = "N",
      showDefaultValue = Visibility.ALWAYS,
      description = "The seed of the random networks and their inputs.")
  private long seed = 1;

  @Override
  public boolean run(Device device, Console console) throws InterruptedException {
    Require.within("--tasks", tasks, 1, MAX_TASKS);
    Require.within("--threads", threads, 1, MAX_THREADS);
    try (Context context = Context.open(device)) {
      console.note("device: %s", device);
      long start = System.nanoTime();
      Agreement agreement = runTasks(context, console);
      console.note("time: %.2f s, including making the data and checking it", (System.nanoTime() - start) / 1e9);
      console.note("memory: %s", context.memoryStats());

      console.result("%d of %d networks agree with plain Java within %.0e", agreement.agreeing(), tasks, TOLERANCE);
      console.result("largest difference: %.1e", agreement.largestDifference());
      context.checkHealth();
      console.result("the device is healthy");
      return agreement.isComplete();
    }
  }

  /** One task. Threads share the context and need no locks; each task has a scope, which frees its network. */
  private double largestDifference(Context context, SplittableRandom random) {
    int neurons = 1 + random.nextInt(MAX_NEURONS);
    int inputs = 1 + random.nextInt(MAX_INPUTS);
    int outputs = 1 + random.nextInt(MAX_OUTPUTS);
    PlainShape sizes = new PlainShape(Cell.SUMMED_GATE.name(), neurons, inputs, outputs);
    Map<String, float[]> values = new HashMap<>();
    PARTS.forEach(part -> values.put(part, Plain.uniform(random, sizes.size(part))));
    PlainNetwork plain = PlainNetwork.ofColumnMajor(sizes, values::get);

    Map<NetworkPart, HostArray> parts = new EnumMap<>(NetworkPart.class);
    values.forEach((part, array) -> parts.put(NetworkPart.valueOf(part), HostArray.of(array).columnMajor()));
    try (Scope scope = context.scope()) {
      Network network = scope.network(new NetworkShape(Cell.SUMMED_GATE, neurons, inputs, outputs), parts);
      double largest = 0;
      for (int step = 0; step < steps; step++) {
        if (step > 0 && step % STEPS_PER_RESTART == 0) {
          plain.setState(network.toFloatArray(NetworkPart.HIDDEN_STATE), network.toFloatArray(NetworkPart.CELL_STATE));
        }
        float[] input = Plain.uniform(random, inputs);
        largest = Math.max(largest, Agreement.difference(scope.step(network, input), plain.step(input)));
      }
      return largest;
    }
  }

  private Agreement runTasks(Context context, Console console) throws InterruptedException {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      SplittableRandom seeds = new SplittableRandom(seed);
      List<Future<Double>> differences = new ArrayList<>();
      for (int task = 0; task < tasks; task++) {
        SplittableRandom random = seeds.split(); // Split here, so that a task does not depend on which thread runs it.
        differences.add(pool.submit(() -> largestDifference(context, random)));
      }

      Agreement agreement = new Agreement(TOLERANCE);
      for (int done = 1; done <= tasks; done++) {
        double difference = resultOf(differences.get(done - 1));
        if (!agreement.add(difference)) {
          console.error("network " + done + " differs from plain Java by " + difference);
        }
        if (done % Math.max(1, tasks / PROGRESS_NOTES) == 0) {
          console.note("%d of %d networks done", done, tasks);
        }
      }
      return agreement;
    } finally {
      pool.shutdownNow();
    }
  }

  private static double resultOf(Future<Double> task) throws InterruptedException {
    try {
      return task.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e.getCause());
    }
  }

  /** A tally of how closely networks agree with their references. A NaN never agrees. */
  static final class Agreement {
    private final double tolerance;
    private int total;
    private int agreeing;
    private double largestDifference;

    Agreement(double tolerance) {
      this.tolerance = tolerance;
    }

    /** Returns the largest absolute difference between two outputs, or NaN if either holds one. */
    static double difference(float[] actual, double[] expected) {
      double largest = 0;
      for (int i = 0; i < expected.length; i++) {
        largest = Math.max(largest, Math.abs(actual[i] - expected[i]));
      }
      return largest;
    }

    /** Counts one network, and returns whether it agrees. */
    boolean add(double difference) {
      boolean agrees = difference <= tolerance;
      total++;
      agreeing += agrees ? 1 : 0;
      largestDifference = Math.max(largestDifference, difference);
      return agrees;
    }

    int agreeing() {
      return agreeing;
    }

    double largestDifference() {
      return largestDifference;
    }

    boolean isComplete() {
      return agreeing == total;
    }
  }
}
