package dev.belay.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.belay.Device;
import dev.belay.cli.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass(name = "on {0}")
@MethodSource("dev.belay.Device#all")
class SamplesTest {
  @Parameter Device device;

  @Test
  void theTourShowsRightResults() {
    Run run = Run.on(device, "tour").succeeded();
    assertThat(run.err()).contains("device: " + device);
    assertThat(run.out())
        .containsSubsequence(
            "[[14.0, 32.0], [32.0, 77.0]]",
            "0.8333 dry, 0.1667 wet",
            "0.090 0.245 0.665",
            "0.422 0.422 0.155",
            "step 1: 0.335",
            "step 3: 0.755",
            "generation   0: least squared error 1.467",
            "generation 100: least squared error 0.0",
            "1.000  Figure-eight knot = knot (figure eight)",
            "0.944  locking carabiner = Karabiner, locking",
            "0.900  Crème solaire = creme solaire",
            "left is 2x3 and right is 2x3",
            "the device still works");
  }

  @Test
  void kMeansFindsTheTrueCentres() {
    assertThat(Run.on(device, "k-means").succeeded().out()).hasLineCount(4).contains("true centres are within 0.0");
  }

  @Test
  void pcaFindsThePlane() {
    assumeTrue(System.getenv("BELAY_FAKE_CARD") == null, "a simulated card has no cuSOLVER");
    assertThat(Run.on(device, "pca").succeeded().out()).containsSubsequence("axis: 6.0", "axis: 3.0", "keep 99.9");
  }

  @Test
  void ridgeFindsTheTrueWeights() {
    assertThat(Run.on(device, "ridge").succeeded().out()).hasLineCount(5).contains("true weights are within 0.0");
  }

  @Test
  void devicesListsEveryDeviceWithItsReason() {
    String out = Run.on(device, "devices").succeeded().out();
    for (Device each : Device.all()) {
      assertThat(out).contains(each.toString(), each.isUsable() ? each.details() : each.reason().orElseThrow());
    }
    Device best = Device.best();
    assertThat(out).containsSubsequence("best: " + best.id(), best.reason().orElseThrow(), device.id() + " is healthy");
  }

  @Test
  void churnAgreesWithPlainJavaAndEndsWithTheHealthQuery() {
    Run run = Run.on(device, "churn", "--tasks", 100, "--steps", 12).succeeded();
    assertThat(run.out()).startsWith("100 of 100 networks agree").endsWith("the device is healthy\n");
    assertThat(run.err()).contains("50 of 100 networks done");
  }

  @Test
  void churnDoesNotDependOnTheThreadCount() {
    String alone = Run.on(device, "churn", "--tasks", 8, "--threads", 1, "--seed", 7).succeeded().out();
    assertThat(Run.on(device, "churn", "--tasks", 8, "--threads", 8, "--seed", 7).out()).isEqualTo(alone);
  }
}
