package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Launches take effect in the order of the calls, with no wait, and keep what they use alive. */
class LaunchOrderTest extends WithKernels {
  private static final int THREADS = 20;

  @Test
  void aSlowWriteTwoReadsAndAnOverwriteOnFourStreamsKeepTheirOrder() {
    DeviceBuffer value = ints(1);
    DeviceBuffer first = ints(0);
    DeviceBuffer second = ints(0);
    try (Scope a = context.scope();
        Scope b = context.scope();
        Scope c = context.scope()) {
      scope.launch(basic("add_slowly"), ONE_THREAD, value, 10);
      b.launch(basic("add_slowly"), ONE_THREAD, second, 0);
      a.launch(basic("copy_ints"), ONE_THREAD, value, first);
      b.launch(basic("copy_ints"), ONE_THREAD, value, second);
      c.launch(basic("add"), ONE_THREAD, value, 100, 1);
    }
    assertThat(value.toIntArray()).containsExactly(111);
    assertThat(first.toIntArray()).containsExactly(11);
    assertThat(second.toIntArray()).containsExactly(11);
  }

  @Test
  void launchesMixWithBuiltInOperations() {
    Matrix matrix = scope.matrix(new float[][] {{1, 2}, {3, 4}});
    try (Scope other = context.scope()) {
      Matrix square = scope.matmul(matrix, matrix);
      other.launch(basic("scale"), Grid.covering(4), square, 2f, 4);
      assertThat(scope.sum(square).toDouble()).isEqualTo(108);
    }
  }

  @Test
  void thousandsOfLaunchesNeedNoWait() {
    Kernel add = basic("add");
    DeviceBuffer counters = scope.buffer(ElementType.I32, 100);
    scope.launch(basic("add_slowly"), ONE_THREAD, counters, 0);
    for (int i = 0; i < 20_000; i++) {
      scope.launch(add, Grid.covering(100), counters, 1, 100);
    }
    assertThat(counters.toIntArray()).containsOnly(20_000);
  }

  @Test
  void oneFaultAmongThousandsOfLaunchesIsTheOneReported() {
    Kernel add = basic("add");
    DeviceBuffer counter = ints(0);
    DeviceBuffer overrun = floats(1);
    for (int i = 0; i < 10_000; i++) {
      scope.launch(add, ONE_THREAD, counter, 1, 1);
      if (i == 1234) {
        scope.launch(basic("scale"), Grid.of(1, 2), overrun, 2f, 2);
      }
    }
    assertRefused(KernelFaultException.class, scope::await, "scale", "values[1]");
    assertRefused(KernelFaultException.class, overrun::toFloatArray, "scale", "values[1]");
    assertThat(counter.toIntArray()).containsExactly(10_000);
  }

  @Test
  void twentyThreadsShareAKernelAndABuffer() throws Exception {
    Kernel add = basic("add");
    DeviceBuffer common = ints(0);
    DeviceBuffer own = scope.buffer(ElementType.I32, THREADS);
    onEveryThread(
        (lane, thread) -> {
          for (int i = 0; i < 100; i++) {
            lane.launch(add, ONE_THREAD, common, 1, 1);
            lane.launch(add, ONE_THREAD, own.slice(thread, 1), thread, 1);
          }
          lane.await();
        });
    assertThat(common.toIntArray()).containsExactly(100 * THREADS);
    assertThat(own.toIntArray()).isEqualTo(IntStream.range(0, THREADS).map(thread -> 100 * thread).toArray());
  }

  /** There are more threads than pooled streams, so some that fault share one with some that do not. */
  @Test
  void amongTwentyThreadsEachHearsOfItsOwnFaultsAlone() throws Exception {
    Kernel add = basic("add");
    onEveryThread(
        (lane, thread) -> {
          int size = 100 + thread;
          for (int round = 0; round < 10; round++) {
            DeviceBuffer values = lane.buffer(ElementType.I32, size);
            boolean overruns = (thread + round) % 3 == 0;
            lane.launch(add, Grid.of(1, 128), values, 1, overruns ? size + 1 : size);
            if (overruns) {
              assertRefused(KernelFaultException.class, lane::await, "values[" + size + "]");
            } else {
              lane.await();
              assertThat(values.toIntArray()).containsOnly(1);
            }
          }
        });
  }

  @Test
  void aModuleAndItsArgumentsMayBeClosedWithLaunchesQueued() {
    DeviceBuffer result = ints(0);
    try (Scope inner = scope.scope()) {
      KernelModule module = inner.compile(resource("kernels/basics.cu"));
      DeviceBuffer temporary = inner.buffer(HostArray.of(new int[] {1}));
      for (int i = 0; i < 5; i++) {
        inner.launch(module.kernel("add_slowly"), ONE_THREAD, temporary, 2);
      }
      inner.launch(module.kernel("copy_ints"), ONE_THREAD, temporary, result);
      temporary.close();
      module.close();
    }
    assertThat(result.toIntArray()).containsExactly(11);
  }

  @Test
  void aFaultIsStillExplainedAfterItsModuleIsClosed() {
    DeviceBuffer values = floats(1);
    try (KernelModule module = scope.compile(resource("kernels/basics.cu"))) {
      scope.launch(module.kernel("scale"), Grid.of(1, 2), values, 2f, 2);
    }
    assertRefused(KernelFaultException.class, scope::await, "values[thread_index()] *= factor;");
    assertRefused(KernelFaultException.class, values::toFloatArray, "values[thread_index()] *= factor;");
  }

  private void onEveryThread(ObjIntConsumer<Scope> work) throws Exception {
    CyclicBarrier together = new CyclicBarrier(THREADS);
    List<Callable<Void>> tasks = new ArrayList<>();
    for (int i = 0; i < THREADS; i++) {
      int thread = i;
      tasks.add(
          () -> {
            try (Scope lane = context.scope()) {
              together.await();
              work.accept(lane, thread);
              return null;
            }
          });
    }
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      for (Future<Void> task : pool.invokeAll(tasks)) {
        task.get();
      }
    } finally {
      pool.shutdownNow();
    }
  }
}
