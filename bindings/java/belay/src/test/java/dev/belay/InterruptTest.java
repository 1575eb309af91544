package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belay.reference.Plain;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A long call on the CPU ends when its thread is interrupted or its context is closed. */
@Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class InterruptTest {
  private static final ContextOptions TWO_THREADS = ContextOptions.defaults().withCpuThreads(2);
  private static final List<String> STRINGS = Plain.words(new Random(1), 8000, 2000);
  private static final MatchQuery QUERY = Similarity.levenshtein().best(2);

  /** Each takes two threads many seconds, and would return normally if nothing ended it. */
  enum LongCall {
    SEARCH("stringSetSearch"),
    MATCH("findMatches"),
    JOIN("joinNext"),
    SIMILARITIES("similarities"),
    PRODUCT("matmul"),
    POPULATION("populationRun"),
    PERCEPTRON("mlpErrors");

    final String nativeMethod;

    LongCall(String nativeMethod) {
      this.nativeMethod = nativeMethod;
    }

    void make(Scope s) {
      switch (this) {
        case SEARCH -> strings(s).search(STRINGS, QUERY);
        case MATCH -> s.match(strings(s), strings(s), QUERY);
        case JOIN -> drain(s.join(strings(s), strings(s), QUERY));
        case SIMILARITIES -> s.similarities(strings(s), strings(s), Similarity.levenshtein());
        case PRODUCT -> s.matmul(zeros(s, 12_000, 6000), zeros(s, 6000, 12_000));
        case POPULATION ->
            s.run(s.population(Collections.nCopies(4, new NetworkShape(Cell.LSTM, 256, 1, 1))), zeros(s, 1 << 20, 1));
        default -> {
          Mlp mlp = Mlp.withInputs(1).layer(32, Activation.tanh()).layer(32, Activation.tanh());
          Matrix weights = zeros(s, 10_000, mlp.weightCount());
          s.errors(mlp, weights, zeros(s, 200_000, 1), zeros(s, 200_000, 32), Loss.MEAN_SQUARE);
        }
      }
    }

    private static StringSet strings(Scope scope) {
      return scope.strings(STRINGS, Normalization.none());
    }

    private static Matrix zeros(Scope scope, long rows, long columns) {
      return scope.zeros(ElementType.F32, rows, columns);
    }

    private static void drain(Join join) {
      while (!join.isDone()) {
        join.nextBatch();
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void anInterruptCancelsItKeepsTheFlagAndLeavesNothingBehind(LongCall call) throws InterruptedException {
    try (Context context = Context.open(Device.cpu(), TWO_THREADS)) {
      Caller caller = Caller.inside(call, context);
      caller.thread.interrupt();
      assertThatThrownBy(caller.task::get).cause().isExactlyInstanceOf(CancellationException.class);
      assertThat(caller.endedInterrupted).isTrue();
      assertThat(context.memoryStats().allocations()).isZero();
      assertThat(context.scope().column(1f).toFloatArray()).containsExactly(1);
    }
  }

  @ParameterizedTest
  @EnumSource
  void closingTheContextEndsIt(LongCall call) throws InterruptedException {
    Context context = Context.open(Device.cpu(), TWO_THREADS);
    Caller caller = Caller.inside(call, context);
    context.close();
    assertThatThrownBy(caller.task::get).cause().isExactlyInstanceOf(ClosedException.class);
    assertThat(caller.endedInterrupted).isFalse();
  }

  @Test
  void shortCallsTransfersAndFilesWorkWithTheFlagSet(@TempDir Path folder) {
    Thread.currentThread().interrupt();
    try (Context context = Context.open(Device.cpu(), TWO_THREADS);
        Scope scope = context.scope()) {
      Matrix three = scope.column(3f);
      assertThat(scope.sum(scope.matmul(three, three).plus(1)).toDouble()).isEqualTo(10);
      assertThat(scope.strings(List.of("a"), Normalization.none()).search("a", QUERY)).hasSize(1);

      float[] values = Plain.counting(16 << 20);
      assertThat(scope.column(values).transpose().toFloatArray()).isEqualTo(values);

      NetworkShape shape = new NetworkShape(Cell.GRU, 2, 1, 1);
      scope.network(shape).save(folder.resolve("network"));
      assertThat(scope.loadNetwork(folder.resolve("network")).shape()).isEqualTo(shape);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  private record Caller(Thread thread, FutureTask<Void> task, AtomicBoolean endedInterrupted) {
    /** Makes the call on a new thread, and returns once that has been in native code for a while. */
    static Caller inside(LongCall call, Context context) throws InterruptedException {
      AtomicBoolean endedInterrupted = new AtomicBoolean();
      Runnable work =
          () -> {
            try (Scope scope = context.scope()) {
              call.make(scope);
            } finally {
              endedInterrupted.set(Thread.currentThread().isInterrupted());
            }
          };
      FutureTask<Void> task = new FutureTask<>(work, null);
      Thread thread = new Thread(task);
      thread.setDaemon(true);
      thread.start();
      while (!task.isDone() && Stream.of(thread.getStackTrace()).noneMatch(frame -> isNative(frame, call))) {
        Thread.sleep(1);
      }
      Thread.sleep(100);
      return new Caller(thread, task, endedInterrupted);
    }

    private static boolean isNative(StackTraceElement frame, LongCall call) {
      return frame.getClassName().equals(Native.class.getName()) && frame.getMethodName().equals(call.nativeMethod);
    }
  }
}
