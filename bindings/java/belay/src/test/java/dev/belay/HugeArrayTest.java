package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** More elements than an int counts. The rows are a few arrays used again and again, to spare the Java heap. */
class HugeArrayTest extends OnEachDevice {
  private static final int ROWS = 2051;
  private static final int COLUMNS = (1 << 20) + 1;
  private static final long SIZE = (long) ROWS * COLUMNS;

  @Test
  void crossesAsNestedArraysAndAsSlices() {
    assumeTrue(device.memoryBytes() > 3 * SIZE, "the device has too little memory");
    Random random = new Random(1);
    byte[] usual = new byte[COLUMNS];
    byte[] last = new byte[COLUMNS];
    random.nextBytes(usual);
    random.nextBytes(last);

    // A context of its own, so that the shared one does not keep this much in its pool.
    try (Context own = Context.open(device);
        Scope big = own.scope()) {
      Matrix matrix = big.matrix(ROWS, COLUMNS, HostArray.of(rowsOf(usual, last)));
      BufferView end = big.flatten(matrix).slice(SIZE - COLUMNS, COLUMNS);
      assertThat(Arrays.mismatch(end.toByteArray(), last)).isEqualTo(-1);
      assertThat(matrix.get(ROWS - 2, COLUMNS - 1)).isEqualTo(usual[COLUMNS - 1]);
      assertRefused(LimitException.class, matrix::toByteArray, Long.toString(SIZE), "a slice at a time");

      random.nextBytes(last);
      big.write(end, HostArray.of(last));
      byte[][] back = rowsOf(new byte[COLUMNS], new byte[COLUMNS]);
      matrix.read(HostArray.of(back));
      assertThat(Arrays.mismatch(back[0], usual)).isEqualTo(-1);
      assertThat(Arrays.mismatch(back[ROWS - 1], last)).isEqualTo(-1);
    }
  }

  private static byte[][] rowsOf(byte[] usual, byte[] last) {
    byte[][] rows = new byte[ROWS][];
    Arrays.fill(rows, usual);
    rows[ROWS - 1] = last;
    return rows;
  }
}
