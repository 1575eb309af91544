package dev.belay.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.Device;
import dev.belay.cli.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The samples that launch kernels. */
@ParameterizedClass(name = "on {0}")
@MethodSource("dev.belay.Device#all")
class KernelSamplesTest {
  @Parameter Device device;

  @Test
  void streamsTimesBothWaysAndChecksThem() {
    assertThat(Run.on(device, "streams", "--streams", 4).succeeded().out())
        .containsSubsequence("4 slices", "one stream", " ms", "a stream each", " ms", "speed-up", "results agree");
  }

  @Test
  void streamsHasAnUpperLimit() {
    Run.on(device, "streams", "--streams", 17).assertMistake("--streams", "from 1 to 16, not 17");
  }

  @Test
  void scratchShowsOwnAndSharedMatrices() {
    assertThat(Run.on(device, "scratch").succeeded().out())
        .containsSubsequence("[1, 2, 3, 4, 5, 6, 7, 8]", "matrix[i] = 0;", "[36, 36, 36, 36, 36, 36, 36, 36]");
  }

  @Test
  void mistakesShowsEachMessageAndThenARightResult() {
    String out = Run.on(device, "mistakes").succeeded().out();
    assertThat(out)
        .containsSubsequence(
            "left is 17x17 and right is 800x1",
            "left is 800x17 and right is 800x1",
            "ElementTypeException",
            "outputs[row * stride + neuron]",
            "145x145",
            "table[column] = column;",
            "no kernel \"compareLabels\"",
            "compare_labels(int* distance",
            "src.charAt(j)",
            "21025 of 21025 elements are right",
            "the device is healthy");
    assertThat(out.lines().filter(line -> line.contains("Exception: "))).hasSize(9);
  }
}
