package dev.belay.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.Context;
import dev.belay.Device;
import dev.belay.Matrix;
import dev.belay.cli.Console;
import dev.belay.cli.Run;
import dev.belay.soak.Family.Exercise;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** The soak must pass, and must fail for each thing that it looks for. */
class SoakTest {
  @ParameterizedTest(name = "on {0}")
  @MethodSource("dev.belay.Device#all")
  void aShortSoakGetsEveryFamilyRightAndLeavesNothingOnTheDevice(Device device) {
    String out = Run.on(device, "soak", "--operations", 2000).succeeded().out();
    assertThat(out)
        .contains("solvers, sparse products", "recordings, futures, loans, kernels\n")
        .contains("2000 operations on 50 threads, with no wrong result")
        .containsPattern("[1-9]\\d* shared scopes were closed.* [1-9]\\d* scopes were dropped")
        .endsWith("no growth\n");
  }

  @Test
  void hasHelpAndRefusesABadFlag() {
    Run.assertHasHelp("soak");
    Run.of("soak", "--operations", 0).assertMistake("--operations");
    Run.of("soak", "--threads", 5000).assertMistake("from 1 to 1000, not 5000");
  }

  @Test
  void aWrongResultFailsItAndNamesTheFamily() throws Exception {
    Exercise wrong =
        (scope, random) -> Expect.nearly("the column", scope.column(1f, Float.NaN).toFloatArray(), new double[] {1, 2});
    assertThat(errorsOf(wrong)).contains("(faulty)", "element 1 of the column is NaN, not 2.0");
  }

  @Test
  void aClosedExceptionThatNoRaceExplainsFailsIt() throws Exception {
    Exercise closesEarly =
        (scope, random) -> {
          Matrix matrix = scope.column(1f);
          matrix.close();
          matrix.toFloatArray();
        };
    assertThat(errorsOf(closesEarly)).contains("ClosedException");
  }

  @Test
  void aLeakOnTheDeviceFailsIt() throws Exception {
    Queue<Matrix> leaked = new ConcurrentLinkedQueue<>();
    assertThat(errorsOf((scope, random) -> leaked.add(scope.context().scope().column(1f))))
        .contains("has grown: device allocations", "has grown: device bytes");
  }

  @Test
  void memoryInTheHeapAndOutsideItAreToldApart() throws Exception {
    assertThat(growthFrom(ByteBuffer::allocate)).containsExactly("live Java heap, KiB");
    assertThat(growthFrom(ByteBuffer::allocateDirect)).containsExactly("outside the heap, KiB");
  }

  private static List<String> growthFrom(Function<Integer, ByteBuffer> allocate) throws InterruptedException {
    try (Context context = Context.open(Device.cpu())) {
      Footprint before = Footprint.of(context);
      ByteBuffer held = allocate.apply(128 << 20);
      Footprint after = Footprint.of(context);
      Reference.reachabilityFence(held);
      return after.growthSince(before);
    }
  }

  private static String errorsOf(Exercise exercise) throws InterruptedException {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Soak soak = CommandLine.populateCommand(new Soak(), "--operations=100", "--threads=2");
    List<Family> families = List.of(new Family("faulty", (owner, seed) -> exercise));
    try (Context context = Context.open(Device.cpu())) {
      assertThat(soak.soak(context, families, new Console(OutputStream.nullOutputStream(), err))).isFalse();
    }
    return err.toString(UTF_8);
  }
}
