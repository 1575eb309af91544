package dev.belay.samples;

import dev.belay.Context;
import dev.belay.Device;
import dev.belay.DeviceBuffer;
import dev.belay.Grid;
import dev.belay.HostArray;
import dev.belay.Kernel;
import dev.belay.ModuleSource;
import dev.belay.Scope;
import dev.belay.cli.Console;
import dev.belay.cli.Converters;
import dev.belay.cli.Program;
import dev.belay.cli.Require;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;

/** Launches overlap when they are on different streams and touch different memory, even of the same buffer. */
@Command(
    name = "streams",
    description = {
      "Runs one kernel over slices of a buffer on several streams.",
      "Compares the time with that of one stream, and checks both results."
    })
public final class Streams implements Program {
  private static final int MAX_STREAMS = 16; // Beyond this, the scopes of a context share streams.
  private static final int BLOCKS = 4;
  private static final int THREADS = 128;
  private static final int SLICE = BLOCKS * THREADS;
  private static final int GPU_STEPS = 500_000;
  private static final int CPU_STEPS = 2000;

  // The linear congruential generator of Numerical Recipes.
  private static final int MULTIPLIER = 1_664_525;
  private static final int INCREMENT = 1_013_904_223;

  @Option(
      names = "--streams",
      paramLabel = "N",
      converter = Converters.Count.class,
      showDefaultValue = Visibility.ALWAYS,
      description = "How many slices there are, each with a stream.")
  private int streams = 8;

  private record Timed(double milliseconds, int[] states) {}

  @Override
  public boolean run(Device device, Console console) {
    Require.within("--streams", streams, 1, MAX_STREAMS);
    // Closing the context closes its scopes.
    try (Context context = Context.open(device)) {
      console.note("device: %s", device);
      List<Scope> scopes = Stream.generate(context::scope).limit(streams).toList(); // Each has a stream.
      Scope first = scopes.get(0);
      Kernel advance = first.compile(ModuleSource.resource(Streams.class, "streams.cu")).kernel("advance");
      int steps = device.isGpu() ? GPU_STEPS : CPU_STEPS;
      int[] seeds = IntStream.range(0, streams * SLICE).toArray();

      time(advance, steps, seeds, scopes); // A first launch also loads the module.
      Timed serial = time(advance, steps, seeds, Collections.nCopies(streams, first));
      Timed parallel = time(advance, steps, seeds, scopes);
      console.result("%d slices of one buffer, each a launch of %d blocks", streams, BLOCKS);
      console.result("on one stream:    %7.2f ms", serial.milliseconds());
      console.result("on a stream each: %7.2f ms", parallel.milliseconds());
      console.result("speed-up:         %7.2f", serial.milliseconds() / parallel.milliseconds());
      if (!device.isGpu()) {
        console.note("on the CPU a launch ends before it returns, so one thread's launches do not overlap");
      }

      int[] expected = advanced(seeds, steps);
      boolean right = Arrays.equals(serial.states(), expected) && Arrays.equals(parallel.states(), expected);
      console.result(right ? "both results agree with plain Java" : "a result DIFFERS from plain Java");
      return right;
    }
  }

  /** Launches the kernel over each slice, on that slice's scope. Correctness needs no wait or event. */
  private static Timed time(Kernel advance, int steps, int[] seeds, List<Scope> scopes) {
    try (DeviceBuffer states = scopes.get(0).buffer(HostArray.of(seeds))) {
      Runnable launches =
          () -> {
            for (int i = 0; i < scopes.size(); i++) {
              Object[] arguments = {states.slice((long) i * SLICE, SLICE), SLICE, MULTIPLIER, INCREMENT, steps};
              scopes.get(i).launch(advance, Grid.of(BLOCKS, THREADS), arguments);
            }
          };
      Duration taken = scopes.get(0).context().time(launches); // By the device's own clock.
      return new Timed(taken.toNanos() / 1e6, states.toIntArray());
    }
  }

  /** Any number of steps compose to one multiplication and one addition, so the check is quick. */
  private static int[] advanced(int[] seeds, int steps) {
    int multiplier = 1;
    int increment = 0;
    for (int step = 0; step < steps; step++) {
      multiplier *= MULTIPLIER;
      increment = increment * MULTIPLIER + INCREMENT;
    }
    int[] states = new int[seeds.length];
    for (int i = 0; i < states.length; i++) {
      states[i] = seeds[i] * multiplier + increment;
    }
    return states;
  }
}
