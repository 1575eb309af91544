package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.reference.Plain;
import org.junit.jupiter.api.Test;

/** The {@code toString} of matrices and buffers. */
class PreviewTest extends OnEachDevice {
  @Test
  void aSmallArrayIsShownWhole() {
    Matrix matrix = scope.matrix(new double[][] {{0.1, Double.NaN}, {-0.0, 1e300}});
    assertThat(matrix).hasToString("2x2 f64 matrix on %s:\n  [0.1, NaN]\n  [-0.0, 1.0E300]", deviceId);
    assertThat(matrix.transpose()).hasToString("2x2 f64 matrix on %s:\n  [0.1, -0.0]\n  [NaN, 1.0E300]", deviceId);
    assertThat(scope.buffer(HostArray.of(new float[] {0.1f, 1, 2, 3, 4, 5})))
        .hasToString("buffer of 6 f32 on %s: [0.1, 1.0, 2.0, 3.0, 4.0, 5.0]", deviceId);
  }

  @Test
  void aLargeArrayShowsItsCorners() {
    Matrix matrix = scope.matrix(7, 10, Plain.counting(70));
    assertThat(matrix.toString().lines())
        .containsExactly(
            "7x10 f32 matrix on " + deviceId + ":",
            "  [0.0, 1.0, 2.0, ..., 7.0, 8.0, 9.0]",
            "  [10.0, 11.0, 12.0, ..., 17.0, 18.0, 19.0]",
            "  [20.0, 21.0, 22.0, ..., 27.0, 28.0, 29.0]",
            "  ...",
            "  [40.0, 41.0, 42.0, ..., 47.0, 48.0, 49.0]",
            "  [50.0, 51.0, 52.0, ..., 57.0, 58.0, 59.0]",
            "  [60.0, 61.0, 62.0, ..., 67.0, 68.0, 69.0]");
    assertThat(scope.flatten(matrix).slice(1, 7).toString()).endsWith(": [1.0, 2.0, 3.0, ..., 5.0, 6.0, 7.0]");
  }

  @Test
  void integersAreShownWithTheSignOfTheirType() {
    assertThat(shown(ElementType.I8, HostArray.of(new byte[] {-1}))).endsWith("[-1]");
    assertThat(shown(ElementType.U8, HostArray.of(new byte[] {-1}))).endsWith("[255]");
    assertThat(shown(ElementType.I16, HostArray.of(new short[] {-1}))).endsWith("[-1]");
    assertThat(shown(ElementType.U16, HostArray.of(new short[] {-1}))).endsWith("[65535]");
    assertThat(shown(ElementType.I32, HostArray.of(new int[] {-1}))).endsWith("[-1]");
    assertThat(shown(ElementType.U32, HostArray.of(new int[] {-1}))).endsWith("[4294967295]");
    assertThat(shown(ElementType.I64, HostArray.of(new long[] {Long.MIN_VALUE}))).endsWith("[-9223372036854775808]");
    assertThat(shown(ElementType.U64, HostArray.of(new long[] {-1}))).endsWith("[18446744073709551615]");
  }

  @Test
  void anEmptyArrayShowsNoValues() {
    assertThat(scope.zeros(ElementType.F32, 0, 3)).hasToString("0x3 f32 matrix on " + deviceId);
    assertThat(scope.zeros(ElementType.F32, 1L << 40, 0)).hasToString("1099511627776x0 f32 matrix on " + deviceId);
    assertThat(scope.buffer(ElementType.U8, 0)).hasToString("buffer of 0 u8 on %s: []", deviceId);
  }

  @Test
  void aClosedArraySaysSo() {
    Matrix matrix;
    DeviceBuffer buffer;
    try (Context own = Context.open(device)) {
      matrix = own.scope().column(1f);
      buffer = scope.buffer(ElementType.U8, 1);
      buffer.close();
    }
    assertThat(matrix).hasToString("1x1 f32 matrix on %s (closed)", deviceId);
    assertThat(buffer).hasToString("buffer of 1 u8 on %s (closed)", deviceId);
  }

  private String shown(ElementType type, HostArray value) {
    DeviceBuffer buffer = scope.buffer(type, 1);
    scope.write(buffer, value);
    return buffer.toString();
  }
}
