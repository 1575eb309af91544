package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The checks raise no false alarm and change no result, and each device gives an H100's results. */
class RightKernelsTest extends WithKernels {
  static Stream<String> files() {
    return Stream.of("right.cu", "right_libraries.cu", "right_synchronised.cu", "right_algorithms.cu");
  }

  static Stream<Arguments> kernels() {
    return files().flatMap(file -> CheckKernels.namesIn(file).map(name -> arguments(file, name)));
  }

  @ParameterizedTest
  @MethodSource("files")
  void everyKernelIsFullyCheckedAndIsTestedHere(String file) {
    assertThat(checkKernels(file, BoundsChecks.REQUIRED).kernels())
        .allSatisfy(kernel -> assertThat(kernel.gaps()).as(kernel.name()).isEmpty())
        .allSatisfy(kernel -> assertThat(kernel.checkedAccesses()).as(kernel.name()).isPositive())
        .extracting(Kernel::name)
        .containsExactlyInAnyOrderElementsOf(CheckKernels.namesIn(file).toList());
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("kernels")
  void checkedAndUncheckedGiveTheSameBits(String file, String name) {
    int[] checked = result(checkKernels(file, BoundsChecks.REQUIRED).kernel(name));
    int[] unchecked = result(checkKernels(file, BoundsChecks.OFF).kernel(name));
    assertThat(unchecked).as("%s writes something", name).isNotEqualTo(new int[unchecked.length]);
    assertThat(checked).as(name).isEqualTo(unchecked);
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("kernels")
  void theBitsAreThoseOfAnH100(String file, String name) {
    assumeTrue(!device.isGpu() || device.details().contains("sm_90"), "other GPUs' tensor cores round otherwise");
    assumeFalse(name.equals("library_tables"), "it uses approximate instructions");
    int[] bits = result(checkKernels(file, BoundsChecks.REQUIRED).kernel(name));
    String line = "%s %08x".formatted(name, Arrays.hashCode(bits));
    assertThat(CheckKernels.text("h100.txt").lines().filter(own -> own.startsWith(name + " "))).containsExactly(line);
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("kernels")
  void raceChecksFindNothingAndChangeNothing(String file, String name) {
    assumeFalse(device.isGpu(), "only the CPU checks for races");
    KernelModule watched = compiledOnce(List.of(file, "races"), () -> CheckKernels.source(file).withRaceChecks());
    assertThat(result(watched.kernel(name))).isEqualTo(result(checkKernels(file, BoundsChecks.OFF).kernel(name)));
  }

  private int[] result(Kernel kernel) {
    return bitsOf(CheckKernels.launch(scope, kernel, CheckKernels.memory(scope)));
  }
}
