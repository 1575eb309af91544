package dev.belay;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The kernels of tests/user_kernels/checks/kernels, launched as the README there says. */
final class CheckKernels {
  static final int N = 1024;

  private static final int ROWS = 3;
  private static final Grid GRID = Grid.of(4, 256).withSharedBytes(1024);
  private static final Pattern DEFINITION = Pattern.compile("(?m)^KERNEL (?:__launch_bounds__\\(.*?\\) )?(\\w+)\\(");

  private CheckKernels() {}

  static String text(String file) {
    return WithKernels.text("checks/" + file);
  }

  static ModuleSource source(String file) {
    return ModuleSource.cuda(text(file)).withName(file).withHeader("common.h", text("common.h"));
  }

  /** Returns the oldest card that a file compiles for, as 80 for sm_80. */
  static int leastArchitecture(String file) {
    return file.equals("right.cu") || file.equals("wrong.cu") ? 0 : 80;
  }

  static Stream<String> namesIn(String file) {
    return DEFINITION.matcher(text(file)).results().map(definition -> definition.group(1));
  }

  /** Returns the input, which is the same every time. */
  static float[] input() {
    Random random = new Random(1);
    float[] values = new float[N];
    for (int i = 0; i < N; i++) {
      values[i] = random.nextFloat();
    }
    return values;
  }

  /** Returns the memory for one launch. All arguments are slices of it, so an overrun of one lands in the next. */
  static DeviceBuffer memory(Scope scope) {
    DeviceBuffer memory = scope.buffer(ElementType.F32, (1 + ROWS) * N);
    scope.write(memory.slice(0, N), HostArray.of(input()));
    return memory;
  }

  /** Launches a kernel, and returns the part of the memory that it may write. */
  static BufferView launch(Scope scope, Kernel kernel, DeviceBuffer memory) {
    BufferView in = memory.slice(0, N);
    BufferView out = memory.slice(N, N);
    String name = kernel.name();
    if (name.startsWith("table_")) {
      List<BufferView> rows = List.of(out, memory.slice(2 * N, N), memory.slice(3 * N, N));
      scope.launch(kernel, GRID, Argument.table(rows), ROWS, N);
      return memory.slice(N, ROWS * N);
    }
    if (name.startsWith("struct_")) {
      Argument pair = Argument.struct().addPointer(Argument.readOnly(in)).addInt(0).addPointer(out).build();
      scope.launch(kernel, GRID, pair, N);
    } else {
      scope.launch(kernel, name.startsWith("cooperative_") ? GRID.cooperative() : GRID, in, out, N);
    }
    return out;
  }
}
