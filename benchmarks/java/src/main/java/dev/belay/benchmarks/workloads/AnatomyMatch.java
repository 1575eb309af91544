package dev.belay.benchmarks.workloads;

import dev.belay.Match;
import dev.belay.Normalization;
import dev.belay.Scope;
import dev.belay.Similarity;
import dev.belay.StringSet;
import dev.belay.benchmarks.checks.MongeElkanMatches;
import dev.belay.benchmarks.harness.SkippedException;
import dev.belay.benchmarks.harness.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * The mouse and human labels of the OAEI Anatomy track, from {@code List<String>} to the matches in Java. Normalising,
 * uploading and freeing the labels are all timed.
 */
public class AnatomyMatch extends Workload {
  private static final DataFile MOUSE = new DataFile("anatomy/mouse.tsv");
  private static final DataFile HUMAN = new DataFile("anatomy/human.tsv");
  private static final double THRESHOLD = 0.8;

  private List<String> mouse;
  private List<String> human;
  private List<Match> matches;

  @Override
  protected void requireAvailable() throws SkippedException {
    MOUSE.requireAvailable();
    HUMAN.requireAvailable();
  }

  @Override
  protected void prepare(SplittableRandom random) throws IOException {
    mouse = labels(MOUSE);
    human = labels(HUMAN);
  }

  /** Timed. */
  @Benchmark
  public void match() {
    try (Scope call = scope.scope()) {
      StringSet left = call.strings(mouse, Normalization.words());
      StringSet right = call.strings(human, Normalization.words());
      matches = call.match(left, right, Similarity.mongeElkan().atLeast(THRESHOLD));
    }
  }

  @Override
  protected void verify() {
    MongeElkanMatches.verify(matches, mouse, human, THRESHOLD);
  }

  /** Each line is an id, a tab and a label. */
  private static List<String> labels(DataFile file) throws IOException {
    return Files.readAllLines(file.path()).stream().map(line -> line.substring(line.indexOf('\t') + 1)).toList();
  }
}
