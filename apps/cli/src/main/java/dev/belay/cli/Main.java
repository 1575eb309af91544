package dev.belay.cli;

import dev.belay.BelayException;
import dev.belay.Device;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.util.Comparator;
import java.util.ServiceLoader;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/**
 * The command line: picks a program and a device, and reports each error as one line and an exit status. It offers each
 * {@link Program} that a jar on the class path lists as a service.
 */
@Command(
    name = "belay",
    description = "Runs one of Belay's tools or samples. The default is tour.",
    synopsisSubcommandLabel = "[PROGRAM]",
    commandListHeading = "Programs:%n")
public final class Main {
  @Option(
      names = "--device",
      paramLabel = "DEVICE",
      scope = ScopeType.INHERIT,
      description = "best (the default), cpu, cuda or cuda:N.")
  private String device = "best";

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  private boolean help;

  private Main() {}

  /** Exits with 0 on success, 2 for a mistake in the arguments or the input files, and 1 for any other failure. */
  public static void main(String[] arguments) throws InterruptedException {
    // Not System.out, which hides a failure to write.
    System.exit(run(arguments, new FileOutputStream(FileDescriptor.out), System.err));
  }

  /** As {@link #main}, but on the given streams, and returns the exit status. */
  public static int run(String[] arguments, OutputStream out, OutputStream err) throws InterruptedException {
    Console console = new Console(out, err);
    int status;
    try {
      status = new Main().dispatch(arguments, console);
    } catch (ParameterException e) {
      console.error(e.getMessage() + " (see --help)");
      status = ExitCode.USAGE;
    } catch (InputException e) {
      console.error(e.getMessage());
      status = ExitCode.USAGE;
    } catch (BelayException e) {
      console.error(e.getMessage());
      status = ExitCode.SOFTWARE;
    }
    if (!console.flushResults()) {
      console.error("cannot write the results: the output is closed or full");
      return ExitCode.SOFTWARE;
    }
    return status;
  }

  private int dispatch(String[] arguments, Console console) throws InterruptedException {
    CommandLine line = new CommandLine(this);
    ServiceLoader.load(Program.class).stream()
        .map(ServiceLoader.Provider::type)
        .sorted(Comparator.comparing(type -> type.getAnnotation(Command.class).name()))
        .forEachOrdered(line::addSubcommand);
    ParseResult parsed = line.setExpandAtFiles(false).setOut(console.resultWriter()).parseArgs(arguments);
    if (CommandLine.printHelpIfRequested(parsed)) {
      return ExitCode.OK;
    }
    CommandLine chosen =
        parsed.hasSubcommand() ? parsed.subcommand().commandSpec().commandLine() : line.getSubcommands().get("tour");
    if (chosen == null) {
      throw new ParameterException(line, "name one of " + String.join(", ", line.getSubcommands().keySet()));
    }
    Program program = chosen.getCommand();
    return program.run(findDevice(), console) ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private Device findDevice() {
    try {
      return Device.of(device);
    } catch (IllegalArgumentException e) {
      throw new InputException("--device: " + e.getMessage());
    }
  }
}
