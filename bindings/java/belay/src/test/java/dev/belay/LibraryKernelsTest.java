package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.reference.Plain;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Belay's own kernels, compiled as a user's, give the same bits checked and unchecked. No size fills a whole tile. */
class LibraryKernelsTest extends WithKernels {
  private static final int ROWS = 45;
  private static final int COLUMNS = 70;
  private static final Pattern INCLUDE = Pattern.compile("#include \"(kernels/.+)\"");

  private static final String CODE =
      """
      #include "kernels/matrices/batched_product.cu"
      #include "kernels/matrices/copy.cu"
      #include "kernels/matrices/generate.cu"
      #include "kernels/networks/streamed_network.cu"

      namespace belay::kernels {
      template __global__ void copy_elements(CopyArguments<u32>);
      template __global__ void copy_transposing(CopyArguments<u32>);
      template __global__ void generate(GenerateArguments<Normal<float>>);
      template __global__ void multiply_batch<float, float, 2>(BatchArguments<float, float>);
      template __global__ void step_network<Cell::kSummedGate>(const BELAY_IN_PLACE StepLaunch);
      }
      """;

  @Test
  void allAreFullyChecked() {
    assertThat(module(BoundsChecks.REQUIRED).kernels())
        .hasSize(5)
        .allSatisfy(kernel -> assertThat(kernel.gaps()).as(kernel.name()).isEmpty());
  }

  @ParameterizedTest
  @ValueSource(strings = {"copy_elements", "copy_transposing"})
  void aTransposingCopy(String name) {
    assertSameBits(
        name,
        kernel -> {
          DeviceBuffer target = scope.buffer(ElementType.F32, ROWS * COLUMNS);
          Argument.StructBuilder copy = Argument.struct();
          copy.addPointer(target).addLong(COLUMNS).addLong(1);
          copy.addPointer(input(ROWS * COLUMNS)).addLong(1).addLong(ROWS);
          launch(kernel, Grid.of(2, 256), copy.addLong(ROWS).addLong(COLUMNS).build());
          return target;
        });
  }

  @Test
  void normalDraws() {
    assertSameBits(
        "generate",
        kernel -> {
          DeviceBuffer target = scope.buffer(ElementType.F32, ROWS * COLUMNS);
          Argument.StructBuilder draw = Argument.struct();
          draw.addPointer(target).addLong(COLUMNS).addLong(1).addLong(ROWS).addLong(COLUMNS);
          draw.addLong(/* seed */ 7).addPointer(Argument.nullPointer());
          launch(kernel, Grid.of(2, 256), draw.addFloat(1).addFloat(2).build());
          return target;
        });
  }

  @Test
  void aBatchOfProducts() {
    int items = 3;
    int tilesPerItem = 4;
    int size = ROWS * ROWS;
    assertSameBits(
        "multiply_batch",
        kernel -> {
          DeviceBuffer target = scope.buffer(ElementType.F32, items * size);
          Argument.StructBuilder batch = Argument.struct();
          for (Object stack : new Object[] {target, input(items * size), input(items * size)}) {
            batch.addPointer(stack).addLong(ROWS).addLong(1).addLong(size);
          }
          batch.addLong(ROWS).addLong(ROWS).addLong(ROWS).addFloat(/* alpha */ 2).addFloat(/* beta */ 0);
          launch(kernel, Grid.of(items * tilesPerItem, 256), batch.build());
          return target;
        });
  }

  @Test
  void stepsOfASummedGateNetwork() {
    int neurons = 17;
    int inputs = 800;
    int outputs = 3;
    int warps = 8;
    int parts = (2 + outputs + 3 * (neurons + inputs)) * neurons;
    assertSameBits(
        "step_network",
        kernel -> {
          DeviceBuffer network = scope.buffer(ElementType.F32, parts + neurons + 1);
          scope.write(network.slice(0, parts), HostArray.of(Plain.uniform(new Random(1), parts)));
          DeviceBuffer output = scope.buffer(ElementType.F32, outputs);
          Argument.StructBuilder step = Argument.struct().addByte((byte) Cell.SUMMED_GATE.code);
          step.addInt(neurons).addInt(inputs).addInt(outputs);
          step.addPointer(network).addPointer(input(inputs)).addPointer(output);
          for (int carried = 0; carried < 800; carried++) {
            step.addFloat(0);
          }
          for (int i = 0; i < 3; i++) {
            launch(kernel, Grid.of((neurons + warps - 1) / warps, 32 * warps), step.build());
          }
          return output;
        });
  }

  private void assertSameBits(String name, Function<Kernel, DeviceBuffer> run) {
    int[] checked = bitsOf(run.apply(module(BoundsChecks.REQUIRED).kernel(name)));
    int[] unchecked = bitsOf(run.apply(module(BoundsChecks.OFF).kernel(name)));
    assertThat(checked).as(name).isEqualTo(unchecked).doesNotContain(0);
  }

  private Argument input(int count) {
    return Argument.readOnly(floats(Plain.uniform(new Random(count), count)));
  }

  private KernelModule module(BoundsChecks checks) {
    return compiledOnce(Map.of("library", checks), () -> source().withChecks(checks));
  }

  private static ModuleSource source() {
    Map<String, String> headers = new LinkedHashMap<>();
    collectHeaders(CODE, headers);
    ModuleSource source = ModuleSource.cuda(CODE).withOption("--std=c++20").withOption("--device-int128");
    for (Map.Entry<String, String> header : headers.entrySet()) {
      source = source.withHeader(header.getKey(), header.getValue());
    }
    return source;
  }

  private static void collectHeaders(String code, Map<String, String> headers) {
    for (Matcher include = INCLUDE.matcher(code); include.find(); ) {
      String header = text("library/" + include.group(1));
      if (headers.putIfAbsent(include.group(1), header) == null) {
        collectHeaders(header, headers);
      }
    }
  }
}
