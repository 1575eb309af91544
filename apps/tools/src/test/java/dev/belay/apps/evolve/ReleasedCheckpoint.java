package dev.belay.apps.evolve;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A copy of a checkpoint that release 1.0 wrote, which tests/released/README.md describes. */
public record ReleasedCheckpoint(Path file) {
  public static ReleasedCheckpoint copyOf(String name, Path folder) throws IOException {
    try (InputStream in = ReleasedCheckpoint.class.getResourceAsStream("/released/1.0/" + name)) {
      return new ReleasedCheckpoint(Files.write(folder.resolve(name), in.readAllBytes()));
    }
  }

  /** Restores the evolution, and asserts that nothing was left out: saving again gives the same file. */
  public LearningCurve restoreWhole(Settings settings, Evolution evolution) {
    LearningCurve curve = new LearningCurve(evolution.firstEligibleGeneration());
    assertThat(new Checkpoint(file, settings).restore(curve, evolution)).isTrue();
    Path savedAgain = file.resolveSibling("saved-again");
    new Checkpoint(savedAgain, settings).save(curve, evolution);
    assertThat(savedAgain).hasSameBinaryContentAs(file);
    return curve;
  }
}
