package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The checks raise no false alarm and change no result. */
class RightKernelsTest extends WithKernels {
  static Stream<String> files() {
    return Stream.of("right.cu", "right_libraries.cu");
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
    assumeGpu();
    int[] checked = result(checkKernels(file, BoundsChecks.REQUIRED).kernel(name));
    int[] unchecked = result(checkKernels(file, BoundsChecks.OFF).kernel(name));
    assertThat(unchecked).as("%s writes something", name).isNotEqualTo(new int[unchecked.length]);
    assertThat(checked).as(name).isEqualTo(unchecked);
  }

  private int[] result(Kernel kernel) {
    return bitsOf(CheckKernels.launch(scope, kernel, CheckKernels.memory(scope)));
  }
}
