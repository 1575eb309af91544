package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One launch's fault must neither hide another's nor spread further than its data does. */
class FaultIsolationTest extends WithKernels {
  private KernelModule module;

  @BeforeEach
  void compile() {
    module =
        scope.compile(
            """
            #include <cuda_fp16.h>
            __global__ void poke(float* v, int i) { v[i] = 1; }
            __global__ void halve(__half* v) { v[0] = __float2half(0.5f); }
            """);
  }

  @Test
  void aWaitForTheContextLeavesTheOtherStreamsFaultToBeReported() {
    try (Scope other = context.scope()) {
      scope.launch(module.kernel("poke"), ONE_THREAD, floats(0), 1);
      other.launch(module.kernel("poke"), ONE_THREAD, floats(0), 2);
      assertRefused(KernelFaultException.class, context::await, "poke");
      assertRefused(KernelFaultException.class, context::await, "poke");
      context.await();
    }
  }

  @Test
  void fillingAColumnDoesNotSpreadOneRowsPoisonToTheOthers() {
    Matrix matrix = scope.zeros(ElementType.F32, 3, 2);
    scope.launch(module.kernel("poke"), ONE_THREAD, matrix.sliceRows(0, 1), 2);
    scope.fill(matrix.sliceColumns(0, 1), 7);
    assertThat(matrix.sliceRows(1, 2).toFloatArray()).containsExactly(7, 0, 7, 0);
    assertRefused(KernelFaultException.class, matrix.sliceRows(0, 1)::toFloatArray, "v[2]");
    assertRefused(KernelFaultException.class, scope::await, "v[2]");
  }

  @Test
  void floatsAreRefusedForAPointerToHalves() {
    assertRefused(
        ElementTypeException.class, () -> scope.launch(module.kernel("halve"), ONE_THREAD, floats(0)), "__half", "f32");
  }
}
