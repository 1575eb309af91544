package dev.belay.samples;

import dev.belay.Argument;
import dev.belay.Context;
import dev.belay.Device;
import dev.belay.DeviceBuffer;
import dev.belay.ElementType;
import dev.belay.Grid;
import dev.belay.KernelFaultException;
import dev.belay.KernelModule;
import dev.belay.ModuleSource;
import dev.belay.Scope;
import dev.belay.cli.Console;
import dev.belay.cli.Program;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;

/** Two kinds of working memory for a kernel: malloc, which gives each thread its own, and scratch, which all share. */
@Command(name = "scratch", description = "Compares malloc in a kernel with a launch's scratch memory.")
public final class Scratch implements Program {
  private static final int SIZE = 8;
  private static final Grid THREAD_PER_ROW = Grid.of(1, SIZE);

  /** A matrix of this size takes 16 GiB. */
  private static final int HUGE_SIZE = 1 << 16;

  @Override
  public boolean run(Device device, Console console) {
    try (Context context = Context.open(device);
        Scope scope = context.scope()) {
      console.note("device: %s", device);
      KernelModule module = scope.compile(ModuleSource.resource(Scratch.class, "scratch.cu"));
      console.result("Thread t fills row t of a matrix with t + 1, and then adds up column t.");
      boolean own = ownMatrices(scope, module, console);
      boolean stopped = failedMalloc(scope, module, console);
      boolean shared = sharedMatrix(scope, module, console);
      return own && stopped && shared;
    }
  }

  private static boolean ownMatrices(Scope scope, KernelModule module, Console console) {
    console.result("\nWith malloc each thread has its own matrix, and sees only the row that it filled");
    DeviceBuffer sums = scope.buffer(ElementType.I32, SIZE);
    scope.launch(module.kernel("with_malloc"), THREAD_PER_ROW, sums, SIZE);
    return show(sums, thread -> thread + 1, console);
  }

  private static boolean failedMalloc(Scope scope, KernelModule module, Console console) {
    console.result(
        "\nBeyond the heap that Context.setKernelHeapBytes sets, malloc gives null; its first use is stopped");
    scope.launch(module.kernel("with_malloc"), THREAD_PER_ROW, scope.buffer(ElementType.I32, SIZE), HUGE_SIZE);
    try {
      scope.await();
      console.error("a failed malloc was used, and nothing was reported");
      return false;
    } catch (KernelFaultException e) {
      e.getMessage().lines().forEach(line -> console.result("  %s", line));
      return true;
    }
  }

  private static boolean sharedMatrix(Scope scope, KernelModule module, Console console) {
    console.result("\nWith scratch all threads share one matrix, which starts as zeros and is freed after the launch");
    DeviceBuffer sums = scope.buffer(ElementType.I32, SIZE);
    Argument matrix = Argument.scratchBytes(SIZE * SIZE * Integer.BYTES);
    scope.launch(module.kernel("with_scratch"), THREAD_PER_ROW, sums, matrix, SIZE);
    return show(sums, thread -> SIZE * (SIZE + 1) / 2, console);
  }

  /** Prints the sums, and returns whether each thread's is as expected. */
  private static boolean show(DeviceBuffer sums, IntUnaryOperator expectedOfThread, Console console) {
    int[] actual = sums.toIntArray();
    int[] expected = IntStream.range(0, SIZE).map(expectedOfThread).toArray();
    console.result("  sums: %s", Arrays.toString(actual));
    boolean right = Arrays.equals(actual, expected);
    if (!right) {
      console.error("the sums should be " + Arrays.toString(expected));
    }
    return right;
  }
}
