package dev.belay.apps;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.cli.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Data for the apps that evolve networks, and the parts of what they print. */
public final class Evolving {
  private static final String TEST_MSE = "test mse: ";

  private Evolving() {}

  /** Rows of x, y, x y and x^2, of which no linear model explains anything. */
  public static String products(int rows, long seed, double scale) {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder();
    for (int row = 0; row < rows; row++) {
      double x = random.nextDouble(-1, 1);
      double y = random.nextDouble(-1, 1);
      text.append(scale * x + " " + y + " " + scale * x * y + " " + scale * x * x + "\n");
    }
    return text.toString();
  }

  /** Rows of a time and a sine wave. Repeating the last value has a mean squared error of 0.46 * amplitude^2. */
  public static String wave(int from, int to, double amplitude) {
    return IntStream.range(from, to).mapToObj(t -> t + " " + amplitude * (3 + Math.sin(t)) + "\n").collect(joining());
  }

  public static Path write(Path file, String text) {
    try {
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Object[] join(Object[] command, Object... more) {
    return Stream.concat(Arrays.stream(command), Arrays.stream(more)).toArray();
  }

  public static double testError(Run run) {
    assertThat(run.succeeded().out()).startsWith(TEST_MSE);
    return Double.parseDouble(run.out().lines().findFirst().orElseThrow().substring(TEST_MSE.length()));
  }

  public static int winningGeneration(Run run) {
    return Integer.parseInt(winner(run).replaceAll("(?s).*from generation (\\d+).*", "$1"));
  }

  /** Returns the results after the test's error: the winner, and its other errors. */
  public static String winner(Run run) {
    assertThat(run.succeeded().out()).contains("winner: ");
    return run.out().substring(run.out().indexOf("winner: "));
  }
}
