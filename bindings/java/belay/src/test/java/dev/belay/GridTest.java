package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.reference.Plain;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Grids, blocks and shared memory, at and past the device's limits. */
class GridTest extends WithKernels {
  private static final int KIB = 1024;

  @ParameterizedTest(name = "{0}x{1}x{2} blocks of {3}x{4}x{5}")
  @CsvSource({
    "2,3,4, 5,6,7",
    "70000,1,1, 1,1,1",
    "1,65535,1, 1,1,1",
    "1,1,65535, 1,1,1",
    "1,1,1, 1024,1,1",
    "1,1,1, 4,4,64"
  })
  void theKernelGetsTheGridThatWasAskedFor(int x, int y, int z, int blockX, int blockY, int blockZ) {
    DeviceBuffer out = scope.buffer(ElementType.I32, 6);
    launch(basic("geometry"), Grid.blocks(x, y, z).withBlock(blockX, blockY, blockZ), out);
    assertThat(out.toIntArray()).containsExactly(x, y, z, blockX, blockY, blockZ);
  }

  @ParameterizedTest(name = "{0}x{1}x{2} blocks of {3}x{4}x{5}")
  @CsvSource({
    "1,65536,1, 1,1,1, 65535",
    "1,1,65536, 1,1,1, 65535",
    "2147483648,1,1, 1,1,1, 2147483647",
    "1,1,1, 1025,1,1, 1024",
    "1,1,1, 32,33,1, 1024",
    "1,1,1, 1,1,65, 64"
  })
  void pastALimitTheLimitIsNamed(long x, long y, long z, int blockX, int blockY, int blockZ, String limit) {
    Grid grid = Grid.blocks(x, y, z).withBlock(blockX, blockY, blockZ);
    DeviceBuffer out = scope.buffer(ElementType.I32, 6);
    assertRefused(LimitException.class, () -> launch(basic("geometry"), grid, out), deviceId + " is " + limit);
  }

  @ParameterizedTest(name = "{0}x{1}x{2}")
  @CsvSource({"1,1,1", "257,1,1", "1000003,1,1", "33,17,1", "1,100000,1", "5,7,70"})
  void aCoveringGridVisitsEveryElementOnce(int width, int height, int depth) {
    DeviceBuffer visits = scope.buffer(ElementType.I32, (long) width * height * depth);
    launch(basic("visit"), Grid.covering(width, height, depth), visits, width, height, depth);
    assertThat(visits.toIntArray()).containsOnly(1);
  }

  @Test
  void aCoveringGridRoundsUpToTheBlocksThatItIsGiven() {
    DeviceBuffer out = scope.buffer(ElementType.I32, 6);
    launch(basic("geometry"), Grid.covering(33, 16, 1).withBlock(16, 8, 1), out);
    assertThat(out.toIntArray()).containsExactly(3, 2, 1, 16, 8, 1);
  }

  @Test
  void anEmptyGridLaunchesNothing() {
    DeviceBuffer out = scope.buffer(ElementType.I32, 6);
    launch(basic("geometry"), Grid.covering(0), out);
    launch(basic("geometry"), Grid.of(0, 32), out);
    assertThat(out.toIntArray()).containsOnly(0);
  }

  @Test
  void aNegativeExtentOrAnEmptyBlockIsRefused() {
    assertRefused(IllegalArgumentException.class, () -> Grid.covering(-1), "-1");
    assertRefused(IllegalArgumentException.class, () -> Grid.of(1, 0), "0");
    assertRefused(IllegalArgumentException.class, () -> ONE_THREAD.withSharedBytes(-1), "-1");
  }

  /** The kernel has 16 KiB of its own, so 32 KiB more is the last that CUDA allows unasked, and 48 KiB fits any GPU. */
  @ParameterizedTest
  @ValueSource(ints = {0, 32 * KIB, 32 * KIB + 4, 48 * KIB})
  void sharedMemoryAtAndAbove48KibNeedsNoOptIn(int dynamicBytes) {
    assumeArchitecture(dynamicBytes > 32 * KIB ? 70 : 0);
    DeviceBuffer total = ints(0);
    launch(basic("count_in_shared"), Grid.of(1, 256).withSharedBytes(dynamicBytes), total, dynamicBytes / 4);
    assertThat(total.toIntArray()).containsExactly(4096 + dynamicBytes / 4);
  }

  @Test
  void sharedMemoryBeyondTheDevicesIsRefused() {
    Grid grid = Grid.of(1, 256).withSharedBytes(1024 * KIB);
    assertRefused(LimitException.class, () -> launch(basic("count_in_shared"), grid, ints(0), 0), "shared memory");
  }

  @Test
  void aCooperativeGridSynchronisesABlockOnEveryProcessor() {
    int count = 128 * device.processors();
    DeviceBuffer in = floats(Plain.counting(count));
    DeviceBuffer out = scope.buffer(ElementType.F32, count);
    launch(reverse(), Grid.of(device.processors(), 128).cooperative(), in, out, count);
    float[] expected = new float[count];
    for (int i = 0; i < count; i++) {
      expected[i] = count - 1 - i;
    }
    assertThat(out.toFloatArray()).isEqualTo(expected);
  }

  @Test
  void aCooperativeGridThatCannotRunAtOnceIsRefused() {
    Grid grid = Grid.of(100_000, 128).cooperative();
    Kernel reverse = reverse();
    assertRefused(LimitException.class, () -> launch(reverse, grid, floats(0), floats(0), 1), "100000 blocks");
  }

  private Kernel reverse() {
    return checkKernels("right_libraries.cu", BoundsChecks.REQUIRED).kernel("cooperative_reverse");
  }
}
