package dev.belay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.belay.Device;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.stream.Stream;

/** The outcome of a command line, run in this JVM. */
public record Run(int status, String out, String err) {
  public static Run of(Object... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    try {
      int status = Main.run(Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new), out, err);
      return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** Skips the test if the device is unusable, unless a GPU is required. */
  public static Run on(Device device, Object... arguments) {
    if (!"1".equals(System.getenv("BELAY_REQUIRE_GPU"))) {
      assumeTrue(device.isUsable(), () -> device.id() + " is unusable: " + device.reason().orElseThrow());
    }
    return of(Stream.concat(Arrays.stream(arguments), Stream.of("--device", device.id())).toArray());
  }

  public static void assertHasHelp(String program) {
    assertThat(of(program, "--help").succeeded().out()).contains("belay " + program, "--device");
    assertThat(of("--help").succeeded().out()).contains("\n  " + program + " ");
  }

  public Run succeeded() {
    assertThat(status).as(err).isZero();
    return this;
  }

  public void assertMistake(String... messageParts) {
    assertThat(status).as(err).isEqualTo(2);
    assertThat(out).isEmpty();
    assertThat(err.lines().filter(line -> !line.startsWith("device: ")))
        .singleElement()
        .satisfies(line -> assertThat(line).startsWith("error: ").contains(messageParts));
  }
}
