package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A module's {@code __constant__} and {@code __device__} variables. */
class VariableTest extends WithKernels {
  private static final Grid THREAD_PER_TAP = Grid.of(1, 4);

  private KernelModule module;

  @BeforeEach
  void compile() {
    module = scope.compile(resource("kernels/variables.cu"));
  }

  @Test
  void onlyTheToolkitsPartOfTheNamespaceNvIsHidden() {
    String source = "namespace nv { __device__ int own = 7; } __global__ void k(int* out) { *out = nv::own; }";
    int[] value = new int[1];
    scope.compile(source).read("nv::own", HostArray.of(value));
    assertThat(value).containsExactly(7);
  }

  @Test
  void theyStartAsTheSourceSays() {
    float[] taps = new float[4];
    module.read("filter::taps", HostArray.of(taps));
    assertThat(taps).containsOnly(1);
    assertThat(launches(module)).isZero();
  }

  @Test
  void eachLaunchSeesTheWritesBeforeItFromAnyStream() {
    DeviceBuffer first = scope.buffer(ElementType.F32, 4);
    DeviceBuffer second = scope.buffer(ElementType.F32, 4);
    try (Scope other = context.scope()) {
      other.write(module, "range", range(0.5f, 10));
      launch(module.kernel("apply"), THREAD_PER_TAP, first);
      other.write(module, "taps", HostArray.of(new float[] {1, 2, 3, 4}));
      launch(module.kernel("apply"), THREAD_PER_TAP, second);
    }
    assertThat(first.toFloatArray()).containsOnly(10.5f);
    assertThat(second.toFloatArray()).containsExactly(10.5f, 20.5f, 30.5f, 40.5f);
  }

  @Test
  void aReadFollowsTheLaunchesAndEachModuleHasItsOwn() {
    KernelModule twin = scope.compile(resource("kernels/variables.cu"));
    for (int i = 0; i < 100; i++) {
      launch(module.kernel("apply"), THREAD_PER_TAP, scope.buffer(ElementType.F32, 4));
    }
    assertThat(launches(module)).isEqualTo(100);
    assertThat(launches(scope.share(module))).isEqualTo(100);
    assertThat(launches(twin)).isZero();
  }

  @Test
  void aWrongNameSizeOrTypeIsRefused() {
    HostArray three = HostArray.of(new float[3]);
    assertRefused(IllegalArgumentException.class, () -> scope.write(module, "tap", three), "\"tap\"", "filter::taps");
    assertRefused(ShapeException.class, () -> scope.write(module, "taps", three), "taps", "4", "3");
    assertRefused(ShapeException.class, () -> module.read("taps", three), "taps", "4", "3");
    assertRefused(ShapeException.class, () -> scope.write(module, "range", HostArray.of(new byte[7])), "range", "8");
    assertRefused(ElementTypeException.class, () -> scope.write(module, "taps", HostArray.of(new int[4])), "i32");
  }

  @Test
  void aVariableThatAFaultingLaunchCouldWriteIsPoisonedUntilItIsWritten() {
    launch(module.kernel("apply"), THREAD_PER_TAP, floats(0));
    assertRefused(KernelFaultException.class, scope::await, "apply");
    assertRefused(KernelFaultException.class, () -> launches(module), "apply");
    scope.write(module, "launches", HostArray.of(new int[] {5}));
    assertThat(launches(module)).isEqualTo(5);
  }

  @Test
  void aPoisonedVariableDoesNotTouchAKernelThatNeverNamesIt() {
    KernelModule both =
        scope.compile(
            """
            __device__ int calls;
            __global__ void count(float* out) { ++calls; out[1] = calls; }
            __global__ void mark(float* out) { out[0] = 7; }
            """);
    launch(both.kernel("count"), Grid.of(1, 1), floats(0));
    assertRefused(KernelFaultException.class, scope::await, "count");

    DeviceBuffer marked = floats(0);
    launch(both.kernel("mark"), Grid.of(1, 1), marked);
    assertThat(marked.toFloatArray()).containsExactly(7);
    assertRefused(KernelFaultException.class, () -> both.read("calls", HostArray.of(new int[1])), "count");
  }

  private static HostArray range(float low, int steps) {
    return HostArray.of(ByteBuffer.allocate(8).order(ByteOrder.nativeOrder()).putFloat(low).putInt(steps).array());
  }

  private static int launches(KernelModule module) {
    int[] count = new int[1];
    module.read("launches", HostArray.of(count));
    return count[0];
  }
}
