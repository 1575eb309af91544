package dev.belay.apps.evolve;

import dev.belay.cli.Converters;
import java.nio.file.Path;
import java.util.SplittableRandom;
import picocli.CommandLine.Option;

/** The flags that every evolving app has. */
public final class RunOptions {
  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "The seed of all random choices (default: ${DEFAULT-VALUE}).")
  long seed = 1;

  @Option(
      names = "--checkpoint",
      paramLabel = "FILE",
      converter = Converters.FileName.class,
      description = "Saves the run to FILE every second, and resumes from it if it exists.")
  Path checkpoint;

  @Option(
      names = "--plot",
      paramLabel = "FILE.svg",
      converter = Converters.FileName.class,
      description = "Draws the learning curve.")
  Path plot;

  /** Returns the seed for the set-up before the first generation. */
  public long initialSeed() {
    return seedOf(0);
  }

  /** Scrambled, so that adjacent seeds and generations give unrelated random numbers. */
  long seedOf(int generation) {
    return new SplittableRandom(new SplittableRandom(seed).nextLong() + generation).nextLong();
  }
}
