package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The CUDA toolkit that this JVM compiles with. */
final class Toolkit {
  private Toolkit() {}

  static Path libraryFolder() throws IOException {
    try (Context context = Context.open(Device.cpu());
        Scope scope = context.scope()) {
      scope.compile(ToolkitTest.Compiles.SOURCE);
    }
    return Files.readAllLines(Path.of("/proc/self/maps")).stream()
        .filter(line -> line.contains("/libnvrtc.so"))
        .map(line -> Path.of(line.substring(line.indexOf('/'))).getParent())
        .findFirst()
        .orElseThrow();
  }

  /** Runs one of its programs in a folder, or skips the test if the toolkit is only libraries. */
  static void run(Path folder, String program, String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(find(program).toString()));
    command.addAll(List.of(arguments));
    Process process = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes());
    assertThat(process.waitFor()).as(output).isZero();
  }

  private static Path find(String program) throws IOException {
    for (Path folder = libraryFolder(); folder != null; folder = folder.getParent()) {
      Path candidate = folder.resolve("bin").resolve(program);
      if (Files.isExecutable(candidate)) {
        return candidate;
      }
    }
    return abort("the toolkit has no " + program);
  }
}
