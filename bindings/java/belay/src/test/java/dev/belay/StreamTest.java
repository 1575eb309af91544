package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.reference.Plain;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class StreamTest extends OnEachDevice {
  @Test
  void resultsFollowTheOrderOfCallsAcrossStreams() {
    double[][] values = Plain.wholeNumbers(new Random(1), 300, 300);
    try (Scope first = context.scope();
        Scope second = context.scope()) {
      Matrix a = scope.matrix(values);
      Matrix square = scope.matmul(a, a);
      Matrix cube = first.matmul(square, a);
      Matrix copy = second.zeros(ElementType.F64, 300, 300);
      second.assign(copy, square);
      scope.assign(square, a);

      assertThat(square.toDoubleRows()).isEqualTo(values);
      assertThat(copy.toDoubleRows()).isEqualTo(Plain.product(values, values));
      assertThat(cube.toDoubleRows()).isEqualTo(Plain.product(Plain.product(values, values), values));
    }
  }

  @Test
  void aScopeOutlivesTheStreamThatItWasOpenedOn() {
    DeviceStream stream = context.newStream();
    try (Scope named = context.scope(stream)) {
      stream.close();
      assertThat(named.column(1f, 2f).toFloatArray()).containsExactly(1, 2);
      assertRefused(ClosedException.class, stream::await, "stream", "closed");
      assertRefused(ClosedException.class, () -> context.scope(stream), "stream", "closed");
    }
  }

  @Test
  void everyKindOfWaitCompletesTheEventsBeforeIt() {
    try (DeviceStream stream = context.newStream();
        Scope named = context.scope(stream)) {
      Matrix a = named.zeros(ElementType.F32, 512, 512);
      List<Consumer<Event>> waits =
          List.of(
              Event::await,
              event -> named.await(),
              event -> stream.await(),
              event -> context.await(),
              event -> {
                scope.runAfter(event);
                scope.await();
              });
      for (Consumer<Event> wait : waits) {
        named.matmul(a, a);
        Event event = named.mark();
        wait.accept(event);
        assertThat(event.isDone()).isTrue();
      }
    }
  }

  @Test
  void theTimeBetweenEventsHasTheSignOfTheirOrder() {
    Matrix a = scope.zeros(ElementType.F32, 256, 256);
    Event start = scope.mark();
    scope.matmul(a, a);
    Event end = scope.mark();
    assertThat(end.since(start)).isPositive();
    assertThat(start.since(end)).isNegative();
  }

  @Test
  void timingRunsTheWorkOnce() {
    Matrix x = scope.column(3f);
    assertThat(context.time(() -> scope.matmulInto(x, x, x))).isPositive();
    assertThat(x.toFloatArray()).containsExactly(9);
  }

  @Test
  void aClosedEventIsRefused() {
    Event event = scope.mark();
    event.close();
    assertRefused(ClosedException.class, event::isDone, "event", "closed");
    assertRefused(ClosedException.class, () -> scope.runAfter(event), "event", "closed");
  }
}
