package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MemoryTest extends OnEachDevice {
  private static final int MIB = 1 << 20;
  private static final int LIMIT_MIB = 16;

  private Context limited;
  private Scope owner;

  @BeforeEach
  void openLimitedContext() {
    limited = Context.open(device, ContextOptions.defaults().withMemoryLimitBytes(LIMIT_MIB * MIB).withCpuThreads(2));
    owner = limited.scope();
  }

  @AfterEach
  void closeLimitedContext() {
    if (limited != null) {
      limited.close();
    }
  }

  @Test
  void statisticsFollowWhatIsLive() {
    Matrix first = mebibytes(1);
    Matrix second = mebibytes(2);
    Matrix third = mebibytes(4);
    third.close();
    limited.await();

    MemoryStats stats = limited.memoryStats();
    assertThat(stats.usedBytes()).isEqualTo(3 * MIB);
    assertThat(stats.peakUsedBytes()).isEqualTo(7 * MIB);
    assertThat(stats.allocations()).isEqualTo(2);
    assertThat(stats.limitBytes()).isEqualTo(LIMIT_MIB * MIB);
    assertThat(stats.toString()).startsWith("3145728 of 16777216 bytes used in 2 allocations (peak 7340032)");
    Reference.reachabilityFence(List.of(first, second));
  }

  @Test
  void trimmingReturnsPooledAndStagingMemory() {
    owner.buffer(HostArray.of(new byte[4 * MIB])).close();
    limited.await();
    MemoryStats before = limited.memoryStats();
    assertThat(before.pooledBytes() > 0).isEqualTo(!"0".equals(System.getenv("BELAY_MEMORY_POOL")));
    assertThat(before.stagingBytes() > 0).isEqualTo(device.isGpu());

    limited.trim();
    assertThat(limited.memoryStats().pooledBytes()).isZero();
    assertThat(limited.memoryStats().stagingBytes()).isZero();
  }

  @Test
  void aRefusedCreationLeavesNothingBehind() {
    HostArray transposed = HostArray.of(new float[100][1000]);
    assertRefused(ShapeException.class, () -> owner.matrix(1000, 100, transposed), "1000x100", "100x1000");
    limited.await();
    assertThat(limited.memoryStats().usedBytes()).isZero();
  }

  @Test
  void droppedMatricesWorthTenTimesTheLimitAreReclaimed() {
    Matrix survivor = owner.column(7f);
    for (int i = 0; i < 10 * LIMIT_MIB; i++) {
      mebibytes(1);
    }
    assertThat(limited.memoryStats().peakUsedBytes()).isLessThanOrEqualTo(LIMIT_MIB * MIB);
    assertThat(survivor.toFloatArray()).containsExactly(7);
  }

  @Test
  void soAreDroppedScopesWithTheirBuffersPopulationsAndStringSets() {
    NetworkShape mebibyte = new NetworkShape(Cell.LSTM, 256, 1, 1);
    List<String> strings = Collections.nCopies(1000, "s".repeat(250));
    for (int i = 0; i < 5 * LIMIT_MIB; i++) {
      Scope dropped = limited.scope();
      dropped.buffer(ElementType.U8, MIB);
      dropped.population(List.of(mebibyte));
      dropped.strings(strings, Normalization.none());
    }
    reclaimWhatIsUnreachable();
    limited.await();
    assertThat(limited.memoryStats().allocations()).isZero();
  }

  /** The threads can reach 1 MiB in all, so the large matrix always fits. */
  @Test
  void whatOtherThreadsKeepDroppingFailsNeitherThemNorALargeMatrix() throws Exception {
    List<Callable<Object>> tasks = new ArrayList<>(Collections.nCopies(16, () -> repeat(200, this::dropASmallMatrix)));
    tasks.add(() -> repeat(10, () -> mebibytes(LIMIT_MIB - 4).close()));
    ExecutorService pool = Executors.newCachedThreadPool();
    try {
      assertThat(pool.invokeAll(tasks)).allSatisfy(task -> assertThatNoException().isThrownBy(task::get));
    } finally {
      pool.shutdownNow();
    }
  }

  @Test
  void aMatrixThatCanNeverFitIsRefusedWhileAnotherThreadKeepsDropping() {
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Void> dropping =
        CompletableFuture.runAsync(
            () -> {
              while (!done.get()) {
                dropASmallMatrix();
              }
            });
    try {
      assertRefused(MemoryExhaustedException.class, () -> mebibytes(2 * LIMIT_MIB), "limit");
    } finally {
      done.set(true);
    }
    dropping.join();
  }

  @Test
  void liveMatricesBeyondTheLimitGiveAnErrorThatSaysWhatHoldsTheMemory() {
    List<Matrix> live = List.of(mebibytes(4), mebibytes(4), mebibytes(4));
    assertRefused(MemoryExhaustedException.class, () -> mebibytes(8), "limit", "16", "12", "3 ");

    live.forEach(Matrix::close);
    assertThat(mebibytes(8).sliceRows(7, 1).toByteArray()).isEqualTo(new byte[MIB]);
  }

  @Test
  void aViewKeepsItsMatrixOrBufferAlive() {
    MatrixView view = owner.matrix(new float[][] {{1, 2}, {3, 4}}).transpose().sliceRows(1, 1);
    BufferView slice = owner.buffer(HostArray.of(new int[] {5, 6})).slice(1, 1);
    reclaimWhatIsUnreachable();
    assertThat(view.toFloatArray()).containsExactly(2, 4);
    assertThat(slice.toIntArray()).containsExactly(6);
  }

  @Test
  void aMatrixKeepsItsContextAlive() {
    Matrix matrix = Context.open(device).scope().column(1f, 2f);
    reclaimWhatIsUnreachable();
    assertThat(matrix.toFloatArray()).containsExactly(1, 2);
    matrix.context().close();
  }

  private Matrix mebibytes(int count) {
    return owner.zeros(ElementType.U8, count, MIB);
  }

  private void dropASmallMatrix() {
    limited.scope().zeros(ElementType.U8, 1, MIB / 16);
  }

  private static Object repeat(int times, Runnable step) {
    for (int i = 0; i < times; i++) {
      step.run();
    }
    return null;
  }

  /** Running out of memory is the one way to have that done by the time a call returns. */
  private void reclaimWhatIsUnreachable() {
    assertThatThrownBy(() -> mebibytes(2 * LIMIT_MIB)).isInstanceOf(MemoryExhaustedException.class);
  }
}
