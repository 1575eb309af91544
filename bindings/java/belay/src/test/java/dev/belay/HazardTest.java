package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The mistakes that only the CPU finds. {@link RightKernelsTest} has the kernels that must raise no alarm. */
class HazardTest extends WithKernels {
  private static final String FILE = "hazards.cu";
  private static final Pattern MARK = Pattern.compile("(?ms)^// (always|races): (.*?)\\nKERNEL (\\w+)");
  private static final Pattern RELATIVE_LINE = Pattern.compile("line \\+(\\d+)");

  record Hazard(String kernel, boolean needsRaceChecks, String report) {
    @Override
    public String toString() {
      return kernel;
    }
  }

  static Stream<Hazard> hazards() {
    return MARK.matcher(CheckKernels.text(FILE))
        .results()
        .map(
            mark -> {
              int markLine = lineOf("checks/" + FILE, "KERNEL " + mark.group(3) + "(") - 1;
              String report =
                  RELATIVE_LINE
                      .matcher(mark.group(2).replace("\n//", ""))
                      .replaceAll(offset -> "line " + (markLine + Integer.parseInt(offset.group(1))));
              return new Hazard(mark.group(3), mark.group(1).equals("races"), report);
            });
  }

  @Test
  void everyKernelStatesItsReport() {
    assertThat(hazards().map(Hazard::kernel)).containsExactlyElementsOf(CheckKernels.namesIn(FILE).toList());
  }

  @ParameterizedTest
  @MethodSource("hazards")
  void theReportIsRightAndOnlyRacesNeedTheOption(Hazard hazard) {
    assumeFalse(device.isGpu(), "a GPU hides it, or hangs");
    ModuleSource source = CheckKernels.source(FILE).withChecks(BoundsChecks.WHERE_POSSIBLE);
    BufferView output = launch(source.withRaceChecks(), hazard);
    assertRefused(KernelFaultException.class, scope::await, hazard.kernel(), hazard.report());
    assertRefused(KernelFaultException.class, output::toFloatArray, hazard.report());

    launch(source, hazard);
    if (hazard.needsRaceChecks()) {
      assertThatCode(scope::await).doesNotThrowAnyException();
    } else {
      assertRefused(KernelFaultException.class, scope::await, hazard.kernel());
    }
  }

  @Test
  void aRaceQuotesBothLines() {
    assumeFalse(device.isGpu(), "a GPU hides it");
    launch(CheckKernels.source(FILE).withRaceChecks(), new Hazard("reads_a_neighbour_too_early", true, ""));
    assertRefused(
        KernelFaultException.class,
        scope::await,
        "\n    out[thread_index()] = tile[threadIdx.x ^ 1];\n    tile[threadIdx.x] = in[thread_index()];");
  }

  @Test
  void aGpuRefusesRaceChecks() {
    assumeGpu();
    assertRefused(UnavailableException.class, () -> scope.compile(CheckKernels.source(FILE).withRaceChecks()), "CPU");
  }

  /** In a module of its own, since a fault poisons the variables. */
  private BufferView launch(ModuleSource source, Hazard hazard) {
    return CheckKernels.launch(scope, scope.compile(source).kernel(hazard.kernel()), CheckKernels.memory(scope));
  }
}
