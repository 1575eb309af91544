package dev.belay.apps;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belay.Device;
import dev.belay.cli.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Runs align on the CPU, on files named "left" and "right". */
abstract class AlignFixture {
  @TempDir Path folder;

  Run align(String left, String right, String... options) {
    return align(write("left", left), write("right", right), options);
  }

  Run align(Path left, Path right, String... options) {
    return Run.on(Device.cpu(), Stream.concat(Stream.of("align", left, right), Arrays.stream(options)).toArray());
  }

  Path write(String name, String text) {
    return write(name, text.getBytes(UTF_8));
  }

  Path write(String name, byte[] bytes) {
    try {
      return Files.write(folder.resolve(name), bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
