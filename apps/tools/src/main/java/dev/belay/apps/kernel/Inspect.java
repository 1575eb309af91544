package dev.belay.apps.kernel;

import dev.belay.CompileException;
import dev.belay.Context;
import dev.belay.Device;
import dev.belay.Kernel;
import dev.belay.KernelModule;
import dev.belay.LimitException;
import dev.belay.ModuleSource;
import dev.belay.Scope;
import dev.belay.cli.Console;
import dev.belay.cli.Converters;
import dev.belay.cli.InputException;
import dev.belay.cli.Program;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows what Belay knows of a file's kernels before any of them runs. */
@Command(
    name = "kernel",
    description = {
      "Compiles a file and lists its kernels; needs no GPU.",
      "Each line has three tab-separated fields: the signature, where it came from, and the bounds checks' coverage."
    })
public final class Inspect implements Program {
  @Parameters(
      paramLabel = "FILE",
      converter = Converters.FileName.class,
      description = "CUDA source, or a .ptx, .cubin or .fatbin file.")
  private Path file;

  @Option(names = "--define", paramLabel = "NAME[=VALUE]", description = "Defines a macro, by default as 1.")
  private List<String> defines = new ArrayList<>();

  @Option(
      names = "--include",
      paramLabel = "FOLDER",
      converter = Converters.FileName.class,
      description = "Searches a folder for headers, after the file's own.")
  private List<Path> includeFolders = new ArrayList<>();

  @Option(names = "--instance", paramLabel = "NAME", description = "Instantiates a template: 'reduce<float, 256>'.")
  private List<String> instances = new ArrayList<>();

  @Option(names = "--option", paramLabel = "OPTION", description = "Passes an option to NVRTC, as in --option=-G.")
  private List<String> options = new ArrayList<>();

  @Option(
      names = "--nvcc",
      paramLabel = "PROGRAM",
      description = "The nvcc to use for a file that also has host code (default: the one on the PATH).")
  private String nvcc = "nvcc";

  @Override
  public boolean run(Device device, Console console) throws InterruptedException {
    try (Context context = Context.open(device);
        Scope scope = context.scope()) {
      console.note("device: %s", device);
      KernelModule module = compile(scope, console);
      module.log().lines().filter(line -> !line.isBlank()).forEach(line -> console.note("%s", line));
      List<Kernel> kernels = module.kernels();
      if (kernels.isEmpty()) {
        console.warning(file + " has no kernels; a template has none until --instance names one");
      }
      for (Kernel kernel : kernels) {
        console.result("%s\t%s\t%s", kernel.signature(), origin(kernel), coverage(kernel));
        if (!kernel.lookups().isEmpty()) {
          console.note("%s may need slow address lookups at %s", kernel.name(),
              kernel.lookups().stream().distinct().collect(Collectors.joining("; ")));
        }
      }
      return true;
    } catch (CompileException | IllegalArgumentException | LimitException | UncheckedIOException | IOException e) {
      throw new InputException(e.getMessage());
    }
  }

  private KernelModule compile(Scope scope, Console console) throws IOException, InterruptedException {
    try {
      return scope.compile(source());
    } catch (CompileException e) {
      if (!e.getMessage().contains("`nvcc -ptx`")) {
        throw e;
      }
      Device device = scope.context().device();
      List<String> flags = new ArrayList<>(options);
      flags.add("-arch=" + (device.isGpu() ? device.details().replaceFirst("(sm_\\d+).*", "$1") : "sm_90"));
      defines.forEach(define -> flags.add("-D" + define));
      includeFolders.forEach(folder -> flags.add("-I" + folder));
      String ptx = Nvcc.ptxOf(nvcc, file, flags).orElseThrow(() -> e);
      console.note("%s needs the host's compiler, so this is the output of nvcc -ptx; load that in your program", file);
      if (!instances.isEmpty()) {
        console.warning("--instance has no effect under nvcc; instantiate the template in the file");
      }
      return scope.compile(ModuleSource.ptx(ptx).withName(file.toString()));
    }
  }

  private ModuleSource source() {
    if (!Files.exists(file)) {
      throw new InputException(file + ": no such file");
    }
    ModuleSource source = ModuleSource.file(file);
    for (String define : defines) {
      String[] parts = define.split("=", 2);
      source = source.withDefine(parts[0], parts.length == 2 ? parts[1] : "1");
    }
    for (Path folder : includeFolders) {
      source = source.withIncludeFolder(folder);
    }
    for (String instance : instances) {
      source = source.withInstance(instance);
    }
    for (String option : options) {
      source = source.withOption(option);
    }
    return source;
  }

  private static String origin(Kernel kernel) {
    return switch (kernel.signatureOrigin()) {
      case COMPILER -> "from the compiler";
      case MANGLED_NAME -> "from the mangled name";
      case SIZES -> "from parameter sizes";
    };
  }

  private static String coverage(Kernel kernel) {
    String accesses = kernel.checkedAccesses() + (kernel.checkedAccesses() == 1 ? " access" : " accesses");
    return kernel.gaps().isEmpty()
        ? "fully checked: " + accesses
        : "NOT fully checked: " + accesses + " checked; gaps: " + String.join("; ", kernel.gaps());
  }
}
