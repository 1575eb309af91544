package dev.belay.benchmarks;

import dev.belay.BelayException;
import dev.belay.Device;
import dev.belay.benchmarks.harness.Effort;
import dev.belay.benchmarks.harness.Outcome;
import dev.belay.benchmarks.harness.Report;
import dev.belay.benchmarks.harness.Row;
import dev.belay.benchmarks.harness.Settings;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command line of {@code scripts/bench}. Progress goes to stderr, and the closing table to stdout. */
@Command(
    name = "scripts/bench",
    description = {
      "Times Belay from Java, beside baselines measured in the same run.",
      "A wrong result or an error fails the run; a missed target does not."
    })
public final class Main implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(names = "--device", paramLabel = "DEVICE", description = "best (the default), cpu, cuda or cuda:N.")
  private String deviceId = "best";

  @Option(names = "--thorough", description = "Measure about ten times as long, each workload in a JVM of its own.")
  private boolean thorough;

  @Option(names = "--no-baselines", description = "Time Belay alone. Targets that need a baseline are then unknown.")
  private boolean noBaselines;

  @Option(names = "--list", description = "List the workloads and exit.")
  private boolean list;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help and exit.")
  private boolean help;

  @Parameters(
      paramLabel = "WORKLOAD",
      description = "An id (M1), a name (matmul-f32) or a name's prefix (matmul). Default: all.")
  private List<String> workloads = new ArrayList<>();

  Main() {}

  /** Runs the benchmarks and exits. */
  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Main()).execute(arguments));
  }

  @Override
  public Integer call() {
    PrintWriter out = spec.commandLine().getOut();
    List<Row> rows;
    Settings settings;
    try {
      rows = Catalogue.select(workloads);
      if (list) {
        out.println(Report.listing(rows));
        return ExitCode.OK;
      }
      settings = new Settings(usableDevice(), thorough ? Effort.THOROUGH : Effort.QUICK, !noBaselines);
    } catch (IllegalArgumentException | BelayException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage(), e);
    }

    List<Outcome> outcomes = new ArrayList<>();
    for (Row row : rows) {
      if (row.appliesTo(settings.device())) {
        spec.commandLine().getErr().printf("%s %s: %s%n", row.id(), row.name(), row.description());
        outcomes.add(row.run(settings));
      }
    }
    if (outcomes.isEmpty()) {
      String needed = settings.device().isGpu() ? "--device cpu" : "a GPU";
      throw new ParameterException(
          spec.commandLine(), "the chosen workloads need " + needed + ", not " + settings.device());
    }
    out.printf("%n%s%n%n%s%n", Report.heading(settings), Report.table(outcomes));
    return outcomes.stream().anyMatch(Outcome::failed) ? ExitCode.SOFTWARE : ExitCode.OK;
  }

  private Device usableDevice() {
    Device device = Device.of(deviceId);
    if (!device.isUsable()) {
      throw new IllegalArgumentException(device.id() + " is unusable: " + device.reason().orElseThrow());
    }
    return device;
  }
}
