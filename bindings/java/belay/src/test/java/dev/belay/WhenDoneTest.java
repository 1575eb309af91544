package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WhenDoneTest extends WithKernels {
  private static final String POKE = "__global__ void poke(float* values, int index) { values[index] = 1; }";

  @Test
  void eachTaskGetsItsOwnOutcomeThoughItsScopeHasClosed() {
    Kernel poke = compiledOnce(POKE, () -> ModuleSource.cuda(POKE)).kernel("poke");
    List<CompletableFuture<Void>> tasks =
        IntStream.range(0, 40)
            .mapToObj(
                task -> {
                  try (Scope own = context.scope()) {
                    own.launch(poke, ONE_THREAD, own.zeros(ElementType.F32, 1, 1), task % 2);
                    return own.whenDone();
                  }
                })
            .toList();
    for (int task = 0; task < tasks.size(); task += 2) {
      assertThat(tasks.get(task).join()).isNull();
      assertThatThrownBy(tasks.get(task + 1)::join)
          .isInstanceOf(CompletionException.class)
          .cause()
          .isInstanceOf(KernelFaultException.class)
          .hasMessageContaining("poke");
    }
  }

  @Test
  void aStageThatBlocksHoldsUpNoOtherFuture() {
    CompletableFuture<Void> gate = new CompletableFuture<>();
    Thread caller = Thread.currentThread();
    try {
      for (int turn = 0; turn < 8; turn++) {
        scope.whenDone().thenRun(() -> (Thread.currentThread() == caller ? scope.whenDone() : gate).join());
      }
      assertThat(scope.whenDone().join()).isNull();
    } finally {
      gate.complete(null);
    }
  }

  @Test
  void closingTheContextCompletesItsFutures() {
    CompletableFuture<Void> future;
    try (Context own = Context.open(device)) {
      future = own.newStream().whenDone();
    }
    assertThat(future.join()).isNull();
  }

  @Test
  void isRefusedOnAClosedScopeAndWhileRecording() {
    assertRefused(IllegalArgumentException.class, () -> scope.record(Scope::whenDone), "needs the host");
    Scope closed = context.scope();
    closed.close();
    assertRefused(ClosedException.class, closed::whenDone, "closed");
  }
}
