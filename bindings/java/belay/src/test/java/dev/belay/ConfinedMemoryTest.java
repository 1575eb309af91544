package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belay.reference.Plain;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** NIO buffers over an arena, whose memory may be touched only until it is closed, and perhaps only by one thread. */
@EnabledForJreRange(minVersion = 22)
class ConfinedMemoryTest extends OnEachDevice {
  /** An array of this size crosses in pieces, on several native threads. */
  private static final int LARGE = 10_000_019;

  @ParameterizedTest
  @ValueSource(strings = {"ofConfined", "ofShared"})
  void aSliceOfALargeBufferCrossesBothWays(String kind) throws Exception {
    float[] values = Plain.counting(LARGE + 5);
    try (AutoCloseable arena = arena(kind)) {
      FloatBuffer source = floats(arena, LARGE + 5).put(0, values).position(2);
      DeviceBuffer buffer = scope.buffer(HostArray.of(source).slice(3, LARGE));
      assertThat(Arrays.mismatch(buffer.toFloatArray(), 0, LARGE, values, 5, LARGE + 5)).isEqualTo(-1);

      FloatBuffer back = floats(arena, LARGE + 1).position(1);
      buffer.read(HostArray.of(back));
      assertThat(back.mismatch(FloatBuffer.wrap(values, 5, LARGE))).isEqualTo(-1);
      assertThat(back.get(0)).isZero();
    }
  }

  @Test
  void aLargeConfinedBufferOfTheOtherByteOrderIsSwapped() throws Exception {
    float[] values = Plain.counting(LARGE);
    try (AutoCloseable arena = arena("ofConfined")) {
      FloatBuffer swapped = bytes(arena, LARGE).order(ByteOrder.BIG_ENDIAN).asFloatBuffer().put(0, values);
      assertThat(Arrays.mismatch(scope.buffer(HostArray.of(swapped)).toFloatArray(), values)).isEqualTo(-1);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, LARGE})
  void anotherThreadGetsTheJvmsOwnRefusal(int count) throws Exception {
    DeviceBuffer buffer = scope.buffer(HostArray.of(Plain.counting(count)));
    try (AutoCloseable arena = arena("ofConfined")) {
      HostArray confined = HostArray.of(floats(arena, count));
      assertThatThrownBy(CompletableFuture.runAsync(() -> scope.write(buffer, confined))::get)
          .hasMessageContaining("WrongThreadException");
      assertThatThrownBy(CompletableFuture.runAsync(() -> buffer.read(confined))::get)
          .hasMessageContaining("WrongThreadException");
    }
    assertThat(buffer.slice(0, 2).toFloatArray()).containsExactly(0, 1);
  }

  @ParameterizedTest
  @CsvSource({"ofConfined, 2", "ofConfined, " + LARGE, "ofShared, 2", "ofShared, " + LARGE})
  void memoryThatHasBeenFreedIsNeverTouched(String kind, int count) throws Exception {
    DeviceBuffer buffer = scope.buffer(HostArray.of(Plain.counting(count)));
    HostArray freed;
    try (AutoCloseable arena = arena(kind)) {
      freed = HostArray.of(floats(arena, count));
    }
    assertThatIllegalStateException().isThrownBy(() -> scope.write(buffer, freed));
    assertThatIllegalStateException().isThrownBy(() -> buffer.read(freed));
    assertThat(buffer.slice(0, 2).toFloatArray()).containsExactly(0, 1);
  }

  @Test
  void sharedMemoryThatIsFreedAmidTransfersEndsThemWithTheJvmsOwnRefusal() throws Exception {
    DeviceBuffer buffer = scope.buffer(ElementType.F32, LARGE);
    CompletableFuture<Void> started = new CompletableFuture<>();
    CompletableFuture<Void> transfers;
    try (AutoCloseable arena = arena("ofShared")) {
      HostArray shared = HostArray.of(floats(arena, LARGE));
      transfers = CompletableFuture.runAsync(() -> {
        while (true) {
          buffer.read(shared);
          started.complete(null);
          scope.write(buffer, shared);
        }
      });
      CompletableFuture.anyOf(started, transfers).get();
    }
    assertThatThrownBy(transfers::get).hasCauseInstanceOf(IllegalStateException.class);
  }

  // By reflection, since the tests are compiled for Java 17.

  private static AutoCloseable arena(String kind) throws ReflectiveOperationException {
    return (AutoCloseable) foreign("Arena").getMethod(kind).invoke(null);
  }

  private static FloatBuffer floats(AutoCloseable arena, long count) throws ReflectiveOperationException {
    return bytes(arena, count).order(ByteOrder.nativeOrder()).asFloatBuffer();
  }

  private static ByteBuffer bytes(AutoCloseable arena, long floats) throws ReflectiveOperationException {
    Object segment = foreign("Arena").getMethod("allocate", long.class).invoke(arena, floats * Float.BYTES);
    return (ByteBuffer) foreign("MemorySegment").getMethod("asByteBuffer").invoke(segment);
  }

  private static Class<?> foreign(String name) throws ClassNotFoundException {
    return Class.forName("java.lang.foreign." + name);
  }
}
