package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;

/** NIO buffers over a confined arena, whose memory only its own thread may touch, and only until it is closed. */
@EnabledForJreRange(minVersion = 22)
class ConfinedMemoryTest extends OnEachDevice {
  /** An array of this size crosses in pieces, on several native threads. */
  private static final int LARGE = 10_000_019;

  @Test
  void aLargeBufferCrossesBothWaysOnItsOwnThread() throws Exception {
    float[] values = Plain.counting(LARGE);
    try (AutoCloseable arena = confinedArena()) {
      DeviceBuffer buffer = scope.buffer(HostArray.of(floats(arena, LARGE).put(0, values)));
      assertThat(Arrays.mismatch(buffer.toFloatArray(), values)).isEqualTo(-1);

      FloatBuffer back = floats(arena, LARGE);
      buffer.read(HostArray.of(back));
      assertThat(back.mismatch(FloatBuffer.wrap(values))).isEqualTo(-1);
    }
  }

  @Test
  void anotherThreadGetsTheJvmsOwnRefusal() throws Exception {
    DeviceBuffer buffer = scope.buffer(HostArray.of(new float[] {1, 2}));
    try (AutoCloseable arena = confinedArena()) {
      HostArray confined = HostArray.of(floats(arena, 2));
      assertThatThrownBy(CompletableFuture.runAsync(() -> scope.write(buffer, confined))::get)
          .hasMessageContaining("WrongThreadException");
      assertThatThrownBy(CompletableFuture.runAsync(() -> buffer.read(confined))::get)
          .hasMessageContaining("WrongThreadException");
    }
    assertThat(buffer.toFloatArray()).containsExactly(1, 2);
  }

  @Test
  void memoryThatHasBeenFreedIsNeverTouched() throws Exception {
    DeviceBuffer buffer = scope.buffer(HostArray.of(new float[] {1, 2}));
    HostArray freed;
    try (AutoCloseable arena = confinedArena()) {
      freed = HostArray.of(floats(arena, 2));
    }
    assertThatIllegalStateException().isThrownBy(() -> scope.write(buffer, freed));
    assertThatIllegalStateException().isThrownBy(() -> buffer.read(freed));
    assertThat(buffer.toFloatArray()).containsExactly(1, 2);
  }

  // By reflection, since the tests are compiled for Java 17.

  private static AutoCloseable confinedArena() throws ReflectiveOperationException {
    return (AutoCloseable) foreign("Arena").getMethod("ofConfined").invoke(null);
  }

  private static FloatBuffer floats(AutoCloseable arena, long count) throws ReflectiveOperationException {
    Object segment = foreign("Arena").getMethod("allocate", long.class).invoke(arena, count * Float.BYTES);
    ByteBuffer bytes = (ByteBuffer) foreign("MemorySegment").getMethod("asByteBuffer").invoke(segment);
    return bytes.order(ByteOrder.nativeOrder()).asFloatBuffer();
  }

  private static Class<?> foreign(String name) throws ClassNotFoundException {
    return Class.forName("java.lang.foreign." + name);
  }
}
