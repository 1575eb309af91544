package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.belay.reference.Plain;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ThreadsTest extends OnEachDevice {
  private static final int USERS = 3;

  private final ExecutorService pool = Executors.newCachedThreadPool();

  @AfterEach
  void stopThreads() {
    pool.shutdownNow();
  }

  @Test
  void anObjectMayBeMadeUsedAndClosedOnThreeThreads() throws Exception {
    Context own = onNewThread(() -> Context.open(device));
    Scope inner = onNewThread(own::scope);
    Matrix matrix = onNewThread(() -> inner.column(3f));
    assertThat(onNewThread(() -> inner.matmul(matrix, matrix).toFloatArray())).containsExactly(9);

    onNewThread(Executors.callable(inner::close));
    assertRefused(ClosedException.class, matrix::toFloatArray, "closed");
    onNewThread(Executors.callable(own::close));
    assertThat(own.isHealthy()).isFalse();
  }

  /** A virtual thread may wake on another carrier, so nothing may depend on which system thread makes a call. */
  @Test
  void virtualThreadsMakeUseAndCloseEachOthersObjectsAndGetTheirOwnErrors() throws Exception {
    assumeTrue(Runtime.version().feature() >= 21, "virtual threads came with Java 21");
    ExecutorService virtual =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    List<CompletableFuture<Void>> chains = new ArrayList<>();
    for (int i = 0; i < 500; i++) {
      int rows = 2 + i;
      chains.add(
          CompletableFuture.supplyAsync(() -> scope.constant(ElementType.F32, rows, 1, 3), virtual)
              .thenApplyAsync(column -> useAcrossYields(column, rows), virtual)
              .thenAcceptAsync(Matrix::close, virtual));
    }
    CompletableFuture.allOf(chains.toArray(CompletableFuture[]::new)).get();
  }

  @Test
  void fiftyThreadsRunTheirOwnNetworks() throws Exception {
    List<Future<?>> tasks = new ArrayList<>();
    CyclicBarrier together = new CyclicBarrier(50);
    for (int seed = 0; seed < together.getParties(); seed++) {
      Random random = new Random(seed);
      tasks.add(
          pool.submit(
              () -> {
                together.await();
                runRandomNetwork(random);
                runRandomNetwork(random);
                return null;
              }));
    }
    for (Future<?> task : tasks) {
      task.get();
    }
  }

  @Test
  void closingAMatrixThatIsInUseGivesRightResultsOrClosedException() throws Exception {
    float[] values = Plain.counting(200_000);
    for (int round = 0; round < 20; round++) {
      Matrix matrix = scope.column(values);
      raceWithClose(() -> assertThat(matrix.toFloatArray()).isEqualTo(values), matrix::close);
    }
  }

  @Test
  void closingAScopeThatIsInUseLeavesNothingBehind() throws Exception {
    try (Context own = Context.open(device)) {
      for (int round = 0; round < 20; round++) {
        Scope shared = own.scope();
        raceWithClose(() -> assertThat(shared.scope().column(3f).toFloatArray()).containsExactly(3), shared::close);
      }
      own.await();
      assertThat(own.memoryStats().allocations()).isZero();
    }
  }

  @Test
  void closingAContextThatIsInUseGivesRightResultsOrClosedException() throws Exception {
    for (int round = 0; round < 5; round++) {
      Context own = Context.open(device);
      raceWithClose(
          () -> {
            try (Scope inner = own.scope()) {
              Matrix three = inner.column(3f);
              assertThat(inner.matmul(three, three).toFloatArray()).containsExactly(9);
            }
          },
          own::close);
    }
  }

  private Matrix useAcrossYields(Matrix column, int rows) {
    try (Scope task = context.scope()) {
      Thread.yield();
      Matrix square = task.matmul(column.transpose(), column);
      Thread.yield();
      assertRefused(ShapeException.class, () -> task.matmul(column, column), "left is " + rows + "x1");
      Thread.yield();
      assertThat(square.toFloatArray()).containsExactly(9f * rows);
    }
    return column;
  }

  private void runRandomNetwork(Random random) {
    RandomNetwork plain =
        new RandomNetwork(random, random.nextInt(1, 101), random.nextInt(1, 801), random.nextInt(1, 31));
    float[] input = Plain.uniform(random, plain.shape.inputs());
    try (Scope task = context.scope()) {
      NetworkTest.assertClose(task.step(plain.upload(task), input), plain.step(input));
    }
  }

  /** Repeats a use on several threads, closes once each has succeeded, and expects each to end by being refused. */
  private void raceWithClose(Runnable use, Runnable close) throws InterruptedException {
    CountDownLatch underWay = new CountDownLatch(USERS);
    Runnable user =
        () -> {
          try {
            use.run();
          } finally {
            underWay.countDown();
          }
          while (!Thread.interrupted()) {
            use.run();
          }
        };
    List<Future<?>> users = Stream.<Future<?>>generate(() -> pool.submit(user)).limit(USERS).toList();
    underWay.await();
    close.run();
    users.forEach(each -> assertThatThrownBy(each::get).cause().isInstanceOf(ClosedException.class));
  }

  private static <T> T onNewThread(Callable<T> work) throws Exception {
    FutureTask<T> task = new FutureTask<>(work);
    new Thread(task).start();
    return task.get();
  }
}
