package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Which launches run without their checks, and which accesses are looked up. */
class ProofTest extends WithKernels {
  private static final String SOURCE =
      """
      __global__ void fill(int* v, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) v[i] = n; }
      __global__ void gather(int* v, const int* from) { v[threadIdx.x] = from[from[threadIdx.x]]; }
      __global__ void rows(int** rows, const int* row) { rows[*row][threadIdx.x] = 7; }
      __device__ __noinline__ void set(int* v, int i) { v[i] = 1; }
      __global__ void calls(int* v) { set(v, v[0]); }
      struct Link { Link* next; int value; };
      __global__ void follows(Link* link) {
        link->next->value = 1;
      }
      """;

  @Test
  void aLaunchIsProvedOnlyIfItsOwnArgumentsAreRight() {
    Kernel fill = kernel("fill");
    DeviceBuffer values = ints(0, 0, 0);
    launch(fill, Grid.of(2, 32), values, 3);
    assertProved(fill, 1);
    assertThat(values.toIntArray()).containsExactly(3, 3, 3);

    launch(fill, Grid.of(2, 32), values.slice(0, 2), 3);
    assertRefused(KernelFaultException.class, scope::await, "write of v[2], but v has 2 elements");
    launch(fill, Grid.of(2, 32), Argument.readOnly(values), 3);
    assertRefused(KernelFaultException.class, scope::await, "v is read-only");
    assertProved(fill, 1);
  }

  @Test
  void anIndexFromMemoryIsCheckedInAProvedLaunchToo() {
    Kernel gather = kernel("gather");
    launch(gather, Grid.of(1, 2), ints(0, 0), ints(1, 2));
    assertRefused(KernelFaultException.class, scope::await, "thread (1,0,0)", "read of from[2]");
    assertProved(gather, 1);
  }

  @Test
  void aTablesRowsAreProvedByTheShortest() {
    Kernel rows = kernel("rows");
    DeviceBuffer longer = ints(0, 0, 0);
    Argument table = Argument.table(List.of(ints(0, 0), longer));
    launch(rows, Grid.of(1, 2), table, ints(1));
    launch(rows, Grid.of(1, 3), table, ints(1));
    assertProved(rows, 1);
    assertThat(longer.toIntArray()).containsExactly(7, 7, 7);

    launch(rows, Grid.of(1, 3), table, ints(0));
    assertRefused(KernelFaultException.class, scope::await, "write of rows[0][2]");
    launch(rows, Grid.of(1, 2), table, ints(2));
    assertRefused(KernelFaultException.class, scope::await, "read of rows[2]");
  }

  @Test
  void onlyPointersFromOrdinaryMemoryAreListedAsLookedUp() {
    KernelModule module = scope.compile(SOURCE);
    assertThat(module.kernel("follows").lookups()).containsExactly("line 8 of kernel.cu");
    for (String name : List.of("fill", "gather", "rows", "calls")) {
      assertThat(module.kernel(name).lookups()).as(name).isEmpty();
    }
  }

  private Kernel kernel(String name) {
    return scope.compile(SOURCE).kernel(name);
  }

  private void assertProved(Kernel kernel, int launches) {
    assertThat(kernel.provedLaunches()).isEqualTo(device.isGpu() ? launches : 0);
  }
}
