package dev.belay;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.extension.TestWatcher;

/** What the tests of users' own kernels share. */
abstract class WithKernels extends OnEachDevice {
  static final Grid ONE_THREAD = Grid.of(1, 1);

  /** They live as long as their contexts, since compiling takes longer than most tests. */
  private static final Map<List<Object>, KernelModule> MODULES = new ConcurrentHashMap<>();

  /** A fault poisons its module's variables, so one that was not expected would fail the later tests too. */
  @RegisterExtension
  static final TestWatcher FRESH_MODULES_AFTER_A_FAILURE =
      new TestWatcher() {
        @Override
        public void testFailed(ExtensionContext test, Throwable cause) {
          MODULES.clear();
        }
      };

  static ModuleSource resource(String name) {
    return ModuleSource.resource(WithKernels.class, name);
  }

  static String text(String resource) {
    try (InputStream in = Objects.requireNonNull(WithKernels.class.getResourceAsStream(resource), resource)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the number, from 1, of a resource's first line that has the fragment. */
  static int lineOf(String resource, String fragment) {
    return (int) text(resource).lines().takeWhile(line -> !line.contains(fragment)).count() + 1;
  }

  /** Reads floats as their bits, which tell apart what equality does not: zeros of either sign, and NaNs. */
  static int[] bitsOf(DeviceArray floats) {
    float[] values = floats.toFloatArray();
    return IntStream.range(0, values.length).map(i -> Float.floatToRawIntBits(values[i])).toArray();
  }

  void assumeGpu() {
    assumeTrue(device.isGpu(), "it is about a GPU");
  }

  /** Skips the test on a card older than that, where 80 is sm_80. The CPU has an H100's instructions. */
  void assumeArchitecture(int least) {
    int own = device.isGpu() ? Integer.parseInt(device.details().replaceAll("sm_(\\d+).*", "$1")) : 90;
    assumeTrue(own >= least, "it needs sm_" + least);
  }

  /** Returns the one module of this context that has the key. */
  KernelModule compiledOnce(Object key, Supplier<ModuleSource> source) {
    return MODULES.computeIfAbsent(List.of(context, key), unused -> scope.keep(scope.compile(source.get())));
  }

  /** Returns a file of {@link CheckKernels}. */
  KernelModule checkKernels(String file, BoundsChecks checks) {
    assumeArchitecture(CheckKernels.leastArchitecture(file));
    return compiledOnce(List.of(file, checks), () -> CheckKernels.source(file).withChecks(checks));
  }

  /** Returns a kernel of basics.cu. */
  Kernel basic(String name) {
    return compiledOnce("basics", () -> resource("kernels/basics.cu")).kernel(name);
  }

  DeviceBuffer floats(float... values) {
    return scope.buffer(HostArray.of(values));
  }

  DeviceBuffer ints(int... values) {
    return scope.buffer(HostArray.of(values));
  }

  void launch(Kernel kernel, Grid grid, Object... arguments) {
    scope.launch(kernel, grid, arguments);
  }
}
