package dev.belay.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belay.Device;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A figure that another program measures, in any language.
 *
 * <p>The program is given {@code [--device ORDINAL] --warmups N --iterations N --iteration-ms N NAME}, with an ordinal
 * only for a GPU. It times by that schedule, checks its own result, and prints the line {@code NAME VALUE UNIT}.
 * If it cannot run on this host, it prints why and exits with status 77.
 *
 * @param name what the program calls the figure
 * @param label what the report calls it
 * @param program how to start the program
 */
public record ExternalBaseline(String name, String label, Program program) implements Baseline {
  private static final String NATIVE_PROPERTY = "belay.baselines";
  private static final String PYTHON_PROPERTY = "belay.pythonBaselines";
  private static final int SKIPPED_STATUS = 77;

  /** Finds a program. */
  @FunctionalInterface
  public interface Program {
    /** Returns the start of its command line. */
    List<String> command() throws SkippedException;
  }

  /** Returns a baseline of the native program, which uses NVIDIA's libraries or plain C++. */
  public static ExternalBaseline cuda(String name, String label) {
    return new ExternalBaseline(name, label, () -> List.of(pathIn(NATIVE_PROPERTY, "belay_baselines")));
  }

  /** Returns a baseline of the Python program. */
  public static ExternalBaseline python(String name, String label) {
    return new ExternalBaseline(name, label, ExternalBaseline::pythonProgram);
  }

  /** Returns its measurement, which fails if the program answers in another unit. */
  @Override
  public Measurement in(Unit unit) {
    return settings -> speed(settings, unit);
  }

  private double speed(Settings settings, Unit unit) throws IOException, InterruptedException, SkippedException {
    List<String> command = new ArrayList<>(program.command());
    if (settings.device().isGpu()) {
      command.addAll(List.of("--device", settings.device().id().substring("cuda:".length())));
    }
    Effort effort = settings.effort();
    command.addAll(List.of("--warmups", Integer.toString(effort.warmups())));
    command.addAll(List.of("--iterations", Integer.toString(effort.iterations())));
    command.addAll(List.of("--iteration-ms", Long.toString(effort.iterationTime().toMillis()), name));

    Process process = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() == SKIPPED_STATUS) {
      throw new SkippedException(output.strip());
    }
    if (process.exitValue() != 0) {
      throw new IOException(String.join(" ", command) + " exited with status " + process.exitValue());
    }
    return unit.toSpeed(parse(output.strip(), unit));
  }

  private double parse(String line, Unit unit) throws IOException {
    String[] fields = line.split("\\s+");
    if (fields.length == 3 && fields[0].equals(name) && fields[2].equals(unit.symbol())) {
      double value = Double.parseDouble(fields[1]);
      if (value > 0 && Double.isFinite(value)) {
        return value;
      }
    }
    throw new IOException("expected '%s VALUE %s' but the baseline printed '%s'".formatted(name, unit.symbol(), line));
  }

  /** It gets as many threads as Belay has, and OpenBLAS picks its own kernel whatever the environment says. */
  private static List<String> pythonProgram() throws SkippedException {
    String threads = Integer.toString(Device.cpu().processors());
    String blas = "OPENBLAS_NUM_THREADS=" + threads;
    String script = pathIn(PYTHON_PROPERTY, "the script that starts baselines.py");
    return List.of("env", "-u", "OPENBLAS_CORETYPE", "-u", "OPENBLAS_L2_SIZE", blas, script, "--threads", threads);
  }

  private static String pathIn(String property, String what) throws SkippedException {
    String path = System.getProperty(property, "");
    if (!Files.isRegularFile(Path.of(path))) {
      throw new SkippedException("-D%s must be the path of %s, but is '%s'".formatted(property, what, path));
    }
    return Path.of(path).toAbsolutePath().toString();
  }
}
