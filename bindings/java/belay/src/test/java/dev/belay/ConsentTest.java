package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.reference.Plain;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What cannot be checked is listed, and runs only with the caller's consent. */
class ConsentTest extends WithKernels {
  private static final ModuleSource SOURCE = CheckKernels.source("unchecked.cu");
  private static final Grid GRID = Grid.of(1, 32);

  @BeforeEach
  void needsCachePriorities() {
    assumeArchitecture(80);
  }

  @Test
  void aKernelListsItsGapsEvenInTheFunctionsThatItCalls() {
    KernelModule module = scope.compile(SOURCE);
    assertThat(module.kernel("reads_a_texture").gaps()).singleElement().asString().contains("tex.", "unchecked.cu");
    assertThat(module.kernel("sets_a_cache_priority").gaps()).singleElement().asString().contains("applypriority");
  }

  @Test
  void anUncheckedKernelIsNeverPassedOffAsChecked() {
    Kernel kernel = scope.compile(resource("kernels/scale.ptx").unchecked()).kernel("scale");
    assertThat(kernel.checkedAccesses()).isZero();
    assertThat(kernel.gaps()).isNotEmpty();
  }

  @Test
  void byDefaultAKernelWithAGapIsNotLaunched() {
    Kernel kernel = scope.compile(SOURCE).kernel("sets_a_cache_priority");
    DeviceBuffer in = floats(Plain.counting(32));
    DeviceBuffer out = scope.buffer(ElementType.F32, 32);
    assertRefused(IllegalArgumentException.class, () -> scope.launch(kernel, GRID, in, out, 32), "applypriority");
    assertThat(out.toFloatArray()).containsOnly(0);
  }

  @ParameterizedTest
  @EnumSource(names = {"WHERE_POSSIBLE", "OFF"})
  void withConsentItRuns(BoundsChecks checks) {
    Kernel kernel = scope.compile(SOURCE.withChecks(checks)).kernel("sets_a_cache_priority");
    DeviceBuffer out = scope.buffer(ElementType.F32, 32);
    launch(kernel, GRID, floats(Plain.counting(32)), out, 32);
    assertThat(out.toFloatArray()).isEqualTo(Plain.counting(32));
  }

  @Test
  void wherePossibleTheRestOfTheKernelIsStillChecked() {
    Kernel kernel = scope.compile(SOURCE.withChecks(BoundsChecks.WHERE_POSSIBLE)).kernel("sets_a_cache_priority");
    launch(kernel, GRID, floats(Plain.counting(32)), scope.buffer(ElementType.F32, 31), 32);
    assertRefused(KernelFaultException.class, scope::await, "sets_a_cache_priority", "out[31]");
  }

  @Test
  void argumentsAreCheckedEvenWithoutBoundsChecks() {
    Kernel kernel = scope.compile(resource("kernels/scale.ptx").unchecked()).kernel("scale");
    assertRefused(ElementTypeException.class, () -> scope.launch(kernel, ONE_THREAD, ints(1), 1f, 0), "i32");
  }
}
