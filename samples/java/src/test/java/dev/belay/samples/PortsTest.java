package dev.belay.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.Device;
import dev.belay.cli.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The samples that show how a JCuda program is now written. Each also checks its own result. */
@ParameterizedClass(name = "on {0}")
@MethodSource("dev.belay.Device#all")
class PortsTest {
  @Parameter Device device;

  @Test
  void theCellFromMatrixCallsIsTheBuiltInOne() {
    assertThat(Run.on(device, "gated-cell").succeeded().out()).hasLineCount(6).doesNotContain("0.0000", "NaN");
  }

  @Test
  void seventeenNeuronsHarmNothing() {
    assertThat(Run.on(device, "seventeen").succeeded().out())
        .containsSubsequence("running on " + device, "left is 4x17 and right is 4x1", "0.8320", "[7.0, 7.0, 7.0]");
  }

  @Test
  void missingRatingsArePredicted() {
    assertThat(Run.on(device, "ratings").succeeded().out()).contains("RMSE of 0.0");
  }

  @Test
  void eachPartitionFindsItsPairs() {
    assertThat(Run.on(device, "partitions").succeeded().out())
        .containsSubsequence(
            "0.875  grey matter = Gray_Matter",
            "1.000  left ventricle = Ventricle, Left",
            "0.944  lumbar vertebra = Lumbar_Vertebrae",
            "agrees with");
  }
}
