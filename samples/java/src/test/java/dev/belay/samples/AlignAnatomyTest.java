package dev.belay.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.belay.Device;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The OAEI Anatomy track in its original files. The figures come from plain dynamic programming. */
@ParameterizedClass(name = "on {0}")
@MethodSource("dev.belay.Device#all")
class AlignAnatomyTest {
  @Parameter Device device;

  @Test
  void labelsReachTheKnownF1() {
    Run run = align("--metric=monge-elkan");
    assertThat(run.err()).contains("9026626 compared, 3264 matched", "1516 pairs, 1157 of them found", "F1 0.835");
    assertThat(run.out().lines()).hasSize(1256).allMatch(row -> row.startsWith("http://mouse.owl#MA_"));
  }

  @Test
  void synonymsRaiseIt() {
    Run run = align("--synonyms");
    assertThat(run.err()).contains("1257 of them found", "F1 0.865");
    assertThat(run.out().lines()).hasSize(1389);
  }

  private Run align(String option) {
    Run run =
        Run.on(device, "align", data("mouse.owl"), data("human.owl"), "--reference", data("reference.rdf"), option);
    assertThat(run.succeeded().err()).doesNotContain("warning");
    return run;
  }

  /** A bundle holds these files gzipped. */
  private static Path data(String name) {
    String root = System.getenv("BELAY_DATA_DIR");
    assumeTrue(root != null, "BELAY_DATA_DIR is not set");
    Path plain = Path.of(root, "anatomy", name);
    Path file = Files.exists(plain) ? plain : plain.resolveSibling(name + ".gz");
    assumeTrue(Files.exists(file), "BELAY_DATA_DIR holds no anatomy/" + name);
    return file;
  }
}
