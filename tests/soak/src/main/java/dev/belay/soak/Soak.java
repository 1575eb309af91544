package dev.belay.soak;

import dev.belay.Context;
import dev.belay.Device;
import dev.belay.Scope;
import dev.belay.cli.Console;
import dev.belay.cli.Converters;
import dev.belay.cli.Program;
import dev.belay.cli.Require;
import dev.belay.soak.Footprint.Figure;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;

/** Puts a context under the load of a busy service, including closes that race and objects left unclosed. */
@Command(
    name = "soak",
    description = {
      "Runs every family of operations from many threads, with closes that race with use and objects left unclosed.",
      "Succeeds only if every result agrees with plain Java and memory does not grow."
    })
public final class Soak implements Program {
  private static final int MAX_THREADS = 1000;

  /** Enough to compile the kernels and make the streams, which stay. */
  private static final int MIN_WARM_UP = 5000;

  private static final int OPERATIONS_PER_WARM_UP = 10;

  @Option(
      names = "--operations",
      paramLabel = "N",
      converter = Converters.Count.class,
      showDefaultValue = Visibility.ALWAYS,
      description = "How many operations to run after the warm-up.")
  private int operations = 1_000_000;

  @Option(
      names = "--threads",
      paramLabel = "N",
      converter = Converters.Count.class,
      showDefaultValue = Visibility.ALWAYS,
      description = "How many threads share the device.")
  private int threads = 50;

  @Option(
      names = "--seed",
      paramLabel = "N",
      showDefaultValue = Visibility.ALWAYS,
      description = "Decides the operations and their data, though not how the threads interleave.")
  private long seed = 1;

  @Override
  public boolean run(Device device, Console console) throws InterruptedException {
    Require.within("--threads", threads, 1, MAX_THREADS);
    try (Context context = Context.open(device);
        Scope scope = context.scope()) {
      console.note("device: %s", device);
      List<Family> families = new ArrayList<>(MatrixFamilies.ALL);
      families.addAll(NetworkFamilies.ALL);
      families.addAll(StringFamilies.ALL);
      families.addAll(ServiceFamilies.ALL);
      families.add(KernelFamily.in(scope));
      return soak(context, families, console);
    }
  }

  boolean soak(Context context, List<Family> families, Console console) throws InterruptedException {
    console.result("families: %s", String.join(", ", families.stream().map(Family::name).toList()));
    Workload workload = new Workload(context, families, seed);
    try (Workers workers = new Workers(workload, threads, console)) {
      if (!workers.run("warm-up", Math.max(MIN_WARM_UP, operations / OPERATIONS_PER_WARM_UP))) {
        return false;
      }
      Footprint before = Footprint.of(context);
      long start = System.nanoTime();
      if (!workers.run("soak", operations)) {
        return false;
      }
      console.note("time: %.1f s, with drawing and checking", (System.nanoTime() - start) / 1e9);
      console.note("memory: %s", context.memoryStats());
      Footprint after = Footprint.of(context);
      context.checkHealth();

      console.result("%d operations on %d threads, with no wrong result", operations, threads);
      console.result("with the warm-up, %s", workload.hazards());
      return compare(before, after, console);
    }
  }

  private static boolean compare(Footprint before, Footprint after, Console console) {
    String row = "%-22s %14s %12s %13s";
    console.result(row, "memory at rest", "after warm-up", "at the end", "allowed rise");
    for (int i = 0; i < after.figures().size(); i++) {
      Figure figure = after.figures().get(i);
      console.result(row, figure.name(), before.figures().get(i).value(), figure.value(), figure.allowance());
    }
    List<String> growth = after.growthSince(before);
    growth.forEach(name -> console.error("memory has grown: " + name));
    if (growth.isEmpty()) {
      console.result("no growth");
    }
    return growth.isEmpty();
  }
}
