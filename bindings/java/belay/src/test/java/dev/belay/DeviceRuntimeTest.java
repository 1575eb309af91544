package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A kernel's own calls of malloc and printf. */
class DeviceRuntimeTest extends WithKernels {
  private static final long MIB = 1 << 20;

  /** The heap is fixed once it is used, so only a new process can size it. */
  static final class LargeHeap {
    public static void main(String[] arguments) {
      try (Context context = Context.open(Device.of(arguments[0]));
          Scope scope = context.scope()) {
        context.setKernelHeapBytes(256 * MIB);
        KernelModule module = scope.compile(ModuleSource.resource(LargeHeap.class, "kernels/heap.cu"));
        DeviceBuffer found = scope.buffer(ElementType.I32, 1);
        scope.launch(module.kernel("try_malloc"), Grid.of(1, 1), found, 64 * MIB);
        System.out.println("found: " + found.toIntArray()[0]);
      }
    }
  }

  @Test
  void aMallocBeyondTheHeapGivesNullAndMayBeTestedForThat() {
    assertThat(mallocFinds(MIB)).isTrue();
    assertThat(mallocFinds(64 * MIB)).isFalse();
  }

  @Test
  void aLargerHeapHoldsIt(@TempDir Path folder) throws Exception {
    ChildJvm child = ChildJvm.run(folder, List.of(), LargeHeap.class, deviceId);
    assertThat(child.output()).contains("found: 1");
    assertThat(child.exitStatus()).as(child.output()).isZero();
  }

  @Test
  void theHeapCannotBeResizedOnceItIsUsed() {
    assertThat(mallocFinds(16)).isTrue();
    assertRefused(IllegalArgumentException.class, () -> context.setKernelHeapBytes(256 * MIB), "heap");
    assertThat(mallocFinds(16)).isTrue();
  }

  @Test
  void printfRuns() {
    DeviceBuffer formatted = ints(-1);
    launch(basic("greet"), ONE_THREAD, formatted);
    assertThat(formatted.toIntArray()).as("CUDA's printf returns its count of arguments").containsExactly(2);
  }

  private boolean mallocFinds(long bytes) {
    DeviceBuffer found = ints(-1);
    launch(compiledOnce("heap", () -> resource("kernels/heap.cu")).kernel("try_malloc"), ONE_THREAD, found, bytes);
    return found.toIntArray()[0] == 1;
  }
}
