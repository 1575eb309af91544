package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belay.reference.Plain;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ReadOnlyBufferException;
import java.nio.ShortBuffer;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** NIO buffers and nested integer arrays as the host's side of a transfer. */
class HostArrayTest extends OnEachDevice {
  enum Memory {
    ARRAY,
    HEAP_BIG_ENDIAN,
    DIRECT_BIG_ENDIAN,
    DIRECT_LITTLE_ENDIAN,
    DIRECT_UNALIGNED;

    FloatBuffer floats(int count) {
      int bytes = count * Float.BYTES;
      return switch (this) {
        case ARRAY -> FloatBuffer.wrap(new float[count + 3]).slice(3, count);
        case HEAP_BIG_ENDIAN -> ByteBuffer.allocate(bytes).asFloatBuffer();
        case DIRECT_BIG_ENDIAN -> ByteBuffer.allocateDirect(bytes).asFloatBuffer();
        case DIRECT_LITTLE_ENDIAN -> ByteBuffer.allocateDirect(bytes).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer();
        case DIRECT_UNALIGNED ->
            ByteBuffer.allocateDirect(bytes + 1).position(1).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer();
      };
    }
  }

  @ParameterizedTest
  @EnumSource
  void onlyWhatLiesFromPositionToLimitIsMovedAndNeitherChanges(Memory memory) {
    FloatBuffer source = memory.floats(6).put(Plain.counting(6)).position(2).limit(5);
    DeviceBuffer buffer = scope.buffer(HostArray.of(source));
    assertThat(buffer.toFloatArray()).containsExactly(2, 3, 4);

    FloatBuffer target = memory.floats(6).position(1).limit(4);
    buffer.read(HostArray.of(target));
    assertThat(new int[] {source.position(), source.limit(), target.position(), target.limit()})
        .containsExactly(2, 5, 1, 4);
    assertThat(contents(target.clear())).containsExactly(0, 2, 3, 4, 0, 0);
  }

  /** Tens of MiB cross in pieces, on native threads. */
  @ParameterizedTest
  @EnumSource
  void aLargeBufferCrossesBothWays(Memory memory) {
    int count = 10_000_019;
    float[] values = Plain.counting(count);
    DeviceBuffer buffer = scope.buffer(HostArray.of(memory.floats(count).put(0, values)));
    assertThat(Arrays.mismatch(buffer.toFloatArray(), values)).isEqualTo(-1);

    FloatBuffer back = memory.floats(count);
    buffer.read(HostArray.of(back));
    assertThat(Arrays.mismatch(contents(back), values)).isEqualTo(-1);
  }

  @Test
  void theClassOfABufferGivesTheType() {
    ByteBuffer bytes = ByteBuffer.wrap(new byte[] {1, -2});
    ShortBuffer shorts = ShortBuffer.wrap(new short[] {1, -2});
    IntBuffer ints = IntBuffer.wrap(new int[] {1, -2});
    LongBuffer longs = LongBuffer.wrap(new long[] {1, -2});
    DoubleBuffer doubles = DoubleBuffer.wrap(new double[] {1, -2});
    assertThat(roundTrip(bytes, ByteBuffer.allocate(2)).toByteArray()).containsExactly(1, -2);
    assertThat(roundTrip(shorts, ShortBuffer.allocate(2)).toShortArray()).isEqualTo(shorts.array());
    assertThat(roundTrip(ints, IntBuffer.allocate(2)).toIntArray()).containsExactly(1, -2);
    assertThat(roundTrip(longs, LongBuffer.allocate(2)).toLongArray()).containsExactly(1, -2);
    assertThat(roundTrip(doubles, DoubleBuffer.allocate(2)).toDoubleArray()).containsExactly(1, -2);
  }

  @Test
  void aBufferMayBeSlicedColumnMajorUnsignedOrEmpty() {
    Matrix matrix = scope.zeros(ElementType.U32, 2, 2);
    IntBuffer source = IntBuffer.wrap(new int[] {0, 0, 1, 3, 2, -1}).position(1);
    scope.write(matrix, HostArray.of(source).slice(1, 4).columnMajor());
    assertThat(matrix.toIntRows()).isEqualTo(new int[][] {{1, 2}, {3, -1}});
    assertThat(scope.buffer(HostArray.of(FloatBuffer.allocate(0))).size()).isZero();
  }

  @Test
  void aBufferIsTheElementsThatItSpannedWhenWrapped() {
    FloatBuffer source = FloatBuffer.wrap(new float[] {1, 2, 3});
    HostArray wrapped = HostArray.of(source);
    source.position(1).limit(1);
    assertThat(scope.buffer(wrapped).toFloatArray()).containsExactly(1, 2, 3);
  }

  @ParameterizedTest
  @EnumSource
  void aReadOnlyBufferIsASourceButNoTarget(Memory memory) {
    FloatBuffer readOnly = memory.floats(2).put(0, new float[] {1, 2}).asReadOnlyBuffer();
    assertThat(scope.buffer(HostArray.of(readOnly)).toFloatArray()).containsExactly(1, 2);
    assertThatThrownBy(() -> scope.buffer(ElementType.F32, 2).read(HostArray.of(readOnly)))
        .isInstanceOf(ReadOnlyBufferException.class);
    assertThat(contents(readOnly)).containsExactly(1, 2);
  }

  @Test
  void aBufferOfAnotherTypeOrLengthIsRefused() {
    DeviceBuffer floats = scope.buffer(ElementType.F32, 2);
    assertRefused(ElementTypeException.class, () -> floats.read(HostArray.of(ByteBuffer.allocate(8))), "f32", "i8");
    assertRefused(ShapeException.class, () -> floats.read(HostArray.of(FloatBuffer.allocate(3))), "2", "3");
    assertRefused(IllegalArgumentException.class, () -> HostArray.of(CharBuffer.allocate(1)), "CharBuffer");
  }

  @Test
  void integersMayBeNested() {
    assertThat(scope.matrix(2, 1, HostArray.of(new byte[][] {{1}, {-2}})).toByteArray()).containsExactly(1, -2);
    assertThat(scope.matrix(2, 1, HostArray.of(new short[][] {{1}, {-2}})).toShortArray())
        .isEqualTo(new short[] {1, -2});
    int[][] ints = {{1, 2}, {-3, 4}};
    long[][] longs = {{1, 2}, {Long.MIN_VALUE, 4}};
    assertThat(scope.matrix(2, 2, HostArray.of(ints)).toIntRows()).isEqualTo(ints);
    assertThat(scope.matrix(2, 2, HostArray.of(longs)).toLongRows()).isEqualTo(longs);
    assertRefused(ShapeException.class, () -> HostArray.of(new long[][] {{1}, {}}), "ragged", "row 1");
  }

  private DeviceBuffer roundTrip(Buffer source, Buffer back) {
    DeviceBuffer buffer = scope.buffer(HostArray.of(source));
    buffer.read(HostArray.of(back));
    assertThat(back).isEqualTo(source);
    return buffer;
  }

  private static float[] contents(FloatBuffer buffer) {
    float[] values = new float[buffer.limit()];
    buffer.get(0, values);
    return values;
  }
}
