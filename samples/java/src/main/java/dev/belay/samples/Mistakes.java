package dev.belay.samples;

import static dev.belay.ElementType.F32;
import static dev.belay.ElementType.F64;
import static dev.belay.ElementType.I32;

import dev.belay.BelayException;
import dev.belay.CompileException;
import dev.belay.Context;
import dev.belay.Device;
import dev.belay.DeviceBuffer;
import dev.belay.ElementTypeException;
import dev.belay.Grid;
import dev.belay.HostArray;
import dev.belay.KernelFaultException;
import dev.belay.KernelModule;
import dev.belay.Matrix;
import dev.belay.ModuleSource;
import dev.belay.Scope;
import dev.belay.ShapeException;
import dev.belay.cli.Console;
import dev.belay.cli.Program;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Command;

/**
 * Mistakes that in raw CUDA give corrupt memory, a crash or a bare error code, and the exception that Belay throws for
 * each.
 */
@Command(
    name = "mistakes",
    description = {
      "Makes the classic mistakes of GPU programs, and shows the error for each.",
      "Then shows that the same context still computes correctly."
    })
public final class Mistakes implements Program {
  private static final int NEURONS = 17;
  private static final int INPUTS = 800;
  private static final int PRODUCT_SIZE = 145;

  private static final List<Mistake> MISTAKES =
      List.of(
          new Mistake("Counting neurons by the input weights' columns", ShapeException.class, Mistakes::wrongCount),
          new Mistake("Swapping the extents of a product", ShapeException.class, Mistakes::swappedExtents),
          new Mistake("Copying floats into an array of ints", ElementTypeException.class, Mistakes::floatsIntoInts),
          new Mistake("Giving a kernel the row count as a stride", KernelFaultException.class, Mistakes::wrongStride),
          new Mistake("Flattening a matrix by hand, a column short", ShapeException.class, Mistakes::shortMatrix),
          new Mistake("Using a malloc that failed", KernelFaultException.class, Mistakes::failedMalloc),
          new Mistake("Misspelling a kernel's name", IllegalArgumentException.class, Mistakes::wrongName),
          new Mistake("Leaving out a kernel's argument", IllegalArgumentException.class, Mistakes::missingArgument),
          new Mistake("Writing Java in CUDA source", CompileException.class, Mistakes::javaInCuda));

  private record Mistake(String title, Class<? extends RuntimeException> error, Consumer<Scope> make) {}

  @Override
  public boolean run(Device device, Console console) {
    try (Context context = Context.open(device)) {
      console.note("device: %s", device);
      boolean allCaught = true;
      for (Mistake mistake : MISTAKES) {
        console.result("%s", mistake.title());
        allCaught &= show(mistake, context, console);
      }
      return multiplyIntoNans(context, console) && allCaught;
    }
  }

  /** Returns whether the mistake got the error that it should. */
  private static boolean show(Mistake mistake, Context context, Console console) {
    try (Scope scope = context.scope()) {
      mistake.make().accept(scope);
      scope.await(); // A kernel's fault is thrown here, or at any read of its output.
    } catch (BelayException | IllegalArgumentException e) {
      console.result("%s", (e.getClass().getSimpleName() + ": " + e.getMessage()).indent(2));
      if (mistake.error().isInstance(e)) {
        return true;
      }
    }
    console.error("that should have thrown " + mistake.error().getSimpleName());
    return false;
  }

  private static void wrongCount(Scope scope) {
    Matrix inputWeights = scope.zeros(F32, NEURONS, INPUTS);
    Matrix state = scope.zeros(F32, inputWeights.columns(), 1);
    scope.matmul(scope.zeros(F32, NEURONS, NEURONS), state);
  }

  private static void swappedExtents(Scope scope) {
    Matrix weights = scope.zeros(F32, INPUTS, NEURONS);
    scope.matmulInto(scope.zeros(F32, NEURONS, 1), weights, scope.zeros(F32, INPUTS, 1));
  }

  private static void floatsIntoInts(Scope scope) {
    DeviceBuffer layerSizes = scope.buffer(I32, 4);
    scope.write(layerSizes, HostArray.of(new float[] {2, 6, 12, 3}));
  }

  private static void wrongStride(Scope scope) {
    int rows = 100;
    DeviceBuffer sizes = scope.buffer(HostArray.of(new int[] {2, 6}));
    Matrix inputs = scope.zeros(F32, rows, 2);
    Matrix weights = scope.zeros(F32, 6, 2);
    Matrix outputs = scope.zeros(F32, rows, 6);
    scope.launch(kernels(scope).kernel("layer"), Grid.covering(rows), inputs, weights, sizes, outputs, rows, rows);
  }

  private static void shortMatrix(Scope scope) {
    double[] flattened = new double[PRODUCT_SIZE * (PRODUCT_SIZE - 1)];
    scope.matrix(PRODUCT_SIZE, PRODUCT_SIZE, HostArray.of(flattened).columnMajor());
  }

  private static void failedMalloc(Scope scope) {
    scope.launch(kernels(scope).kernel("compare_labels"), Grid.of(1, 1), scope.buffer(I32, 1), 100_000, 100_000);
  }

  private static void wrongName(Scope scope) {
    kernels(scope).kernel("compareLabels");
  }

  private static void missingArgument(Scope scope) {
    scope.launch(kernels(scope).kernel("compare_labels"), Grid.of(1, 1), scope.buffer(I32, 1), 10);
  }

  private static void javaInCuda(Scope scope) {
    scope.compile(
        """
        __global__ void symbol_at(const char* src, int j, char* symbol) {
          *symbol = src.charAt(j);
        }
        """);
  }

  private static KernelModule kernels(Scope scope) {
    return scope.compile(ModuleSource.resource(Mistakes.class, "mistakes.cu"));
  }

  /** One more classic mistake is impossible: the old contents of a product's target never reach the result. */
  private static boolean multiplyIntoNans(Context context, Console console) {
    try (Scope scope = context.scope()) {
      Matrix twos = scope.constant(F64, PRODUCT_SIZE, PRODUCT_SIZE, 2);
      Matrix product = scope.constant(F64, PRODUCT_SIZE, PRODUCT_SIZE, Double.NaN);
      scope.matmulInto(product, twos, twos);
      long right = Arrays.stream(product.toDoubleArray()).filter(value -> value == 4 * PRODUCT_SIZE).count();
      console.result("Then, on the same context, a product into memory that held NaNs");
      console.result("  %d of %d elements are right", right, product.size());
      context.checkHealth();
      console.result("  the device is healthy");
      return right == product.size();
    }
  }
}
