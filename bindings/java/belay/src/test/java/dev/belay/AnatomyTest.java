package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** All 9,026,626 pairs of the OAEI Anatomy track's labels, against figures from plain dynamic programming. */
class AnatomyTest extends OnEachDevice {
  @Test
  void levenshteinDistancesAddUp() throws IOException {
    Matrix distances = scope.distances(labels("mouse"), labels("human"), Distance.levenshtein());
    assertThat(Arrays.stream(distances.toIntArray()).asLongStream().sum()).isEqualTo(173_560_148);
  }

  @Test
  void levenshteinFindsItsPairs() throws IOException {
    assertThat(scope.match(labels("mouse"), labels("human"), Similarity.levenshtein().atLeast(0.8))).hasSize(1821);
  }

  @Test
  void mongeElkanFindsItsPairs() throws IOException {
    assertThat(scope.match(labels("mouse"), labels("human"), Similarity.mongeElkan().atLeast(0.8))).hasSize(3264);
  }

  private StringSet labels(String species) throws IOException {
    String folder = System.getenv("BELAY_DATA_DIR");
    assumeTrue(folder != null && Files.isDirectory(Path.of(folder, "anatomy")), "BELAY_DATA_DIR holds no anatomy/");
    List<String> rows = Files.readAllLines(Path.of(folder, "anatomy", species + ".tsv"));
    return scope.strings(rows.stream().map(row -> row.split("\t")[1]).toList(), Normalization.words());
  }
}
