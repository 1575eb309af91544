package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.reference.Plain;
import java.util.List;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class ContextTest extends OnEachDevice {
  @Test
  void itsObjectsKnowWhereTheyLive() {
    assertThat(context.device()).isEqualTo(device);
    assertThat(context).hasToString("Context on " + device);
    assertThat(scope.context()).isSameAs(context);
    assertThat(scope.column(1f).transpose().context()).isSameAs(context);
  }

  @Test
  void isHealthyUntilItIsClosed() {
    Context own = Context.open(device);
    assertThat(own.isHealthy()).isTrue();
    own.close();
    own.close();
    assertThat(own.isHealthy()).isFalse();
    assertRefused(ClosedException.class, own::checkHealth, "context", "closed");
  }

  @Test
  void closingItClosesEverythingInIt() {
    Context own = Context.open(device);
    Scope inner = own.scope();
    Matrix matrix = inner.column(1f);
    StringSet strings = inner.strings(List.of("a"), Normalization.none());
    Network network = inner.network(new NetworkShape(Cell.SUMMED_GATE, 1, 1, 1));
    Event event = inner.mark();
    DeviceStream stream = own.newStream();
    own.close();

    List<ThrowingCallable> uses =
        List.of(
            own::scope,
            own::newStream,
            own::await,
            own::trim,
            own::memoryStats,
            () -> own.time(() -> {}),
            () -> inner.column(1f),
            matrix::toFloatArray,
            () -> strings.get(0),
            () -> network.toFloatArray(NetworkPart.READOUT),
            event::await,
            stream::await);
    assertThat(uses).allSatisfy(use -> assertRefused(ClosedException.class, use, "closed"));

    // Closing in the wrong order is harmless.
    matrix.close();
    stream.close();
    inner.close();
  }

  @Test
  void objectsOfAnotherContextAreRefused() {
    try (Context other = Context.open(Device.cpu());
        Scope theirs = other.scope()) {
      Matrix own = scope.column(1f);
      Matrix matrix = theirs.column(2f);
      DeviceBuffer buffer = theirs.buffer(ElementType.F32, 1);
      StringSet strings = theirs.strings(List.of("a"), Normalization.none());
      Network network = theirs.network(new NetworkShape(Cell.SUMMED_GATE, 1, 1, 1));
      List<ThrowingCallable> uses =
          List.of(
              () -> scope.matmul(own, matrix),
              () -> scope.matmulInto(matrix, own, own),
              () -> scope.assign(own, matrix),
              () -> scope.assign(scope.buffer(ElementType.F32, 1), buffer),
              () -> scope.write(matrix, HostArray.of(new float[1])),
              () -> scope.step(network, new float[1]),
              () -> scope.distances(strings, strings, Distance.levenshtein()),
              () -> scope.match(strings, strings, Similarity.levenshtein().atLeast(1)),
              () -> scope.runAfter(theirs.mark()),
              () -> scope.mark().since(theirs.mark()),
              () -> scope.share(matrix),
              () -> scope.share(buffer),
              () -> scope.share(strings),
              () -> scope.share(network),
              () -> context.scope(other.newStream()));
      assertThat(uses).allSatisfy(use -> assertRefused(WrongContextException.class, use, "context"));
      assertThat(own.toFloatArray()).containsExactly(1);
      assertThat(matrix.toFloatArray()).containsExactly(2);
    }
  }

  @Test
  void theThreadCountDoesNotChangeResults() {
    Random random = new Random(1);
    float[] values = Plain.uniform(random, 300 * 300);
    try (Context single = Context.open(device, ContextOptions.defaults().withCpuThreads(1));
        Scope alone = single.scope()) {
      Matrix a = alone.matrix(300, 300, values);
      Matrix b = scope.matrix(300, 300, values);
      assertThat(alone.matmul(a, a).toFloatArray()).isEqualTo(scope.matmul(b, b).toFloatArray());
    }
  }

  @Test
  void optionsMustBePositive() {
    ContextOptions defaults = ContextOptions.defaults();
    assertRefused(IllegalArgumentException.class, () -> defaults.withCpuThreads(0), "thread count", "0");
    assertRefused(IllegalArgumentException.class, () -> defaults.withMemoryLimitBytes(-1), "memory limit", "-1");
  }
}
