package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** CUDA's math library is built on approximate instructions, so the devices agree only within its stated errors. */
class KernelMathTest extends WithKernels {
  private static final int COUNT = 2000;

  /** The error is in units in the last place: CUDA's bound for floats, and one more for Java's own. */
  record Function(String name, String call, double least, double most, int error, DoubleUnaryOperator exact) {
    @Override
    public String toString() {
      return name;
    }
  }

  static final List<Function> FUNCTIONS =
      List.of(
          new Function("sine", "sin(x)", -1e9, 1e9, 3, Math::sin),
          new Function("tangent", "tan(x)", -100, 100, 5, Math::tan),
          new Function("exponential", "exp(x)", -80, 80, 3, Math::exp),
          new Function("logarithm", "log(x)", 0, 1e6, 2, Math::log),
          new Function("power", "pow(x, x)", 0, 20, 5, x -> Math.pow(x, x)),
          new Function("hyperbolic", "tanh(x)", -5, 5, 3, Math::tanh),
          new Function("arcsine", "asin(x)", -1, 1, 3, Math::asin),
          new Function("cube_root", "cbrt(x)", -1e6, 1e6, 2, Math::cbrt),
          new Function("inverse_root", "rsqrt(x)", 0, 1e6, 3, x -> 1 / Math.sqrt(x)));

  @ParameterizedTest
  @FieldSource("FUNCTIONS")
  void aFunctionIsWithinItsStatedErrorInFloatsAndDoubles(Function function) {
    double[] inputs = new Random(1).doubles(COUNT, function.least(), function.most()).map(x -> (float) x).toArray();
    DeviceBuffer narrow = scope.buffer(HostArray.of(inputs));
    DeviceBuffer wide = scope.buffer(HostArray.of(inputs));
    Kernel kernel = compiledOnce("math", KernelMathTest::source).kernel(function.name());
    launch(kernel, Grid.of(COUNT / 100, 100), narrow, wide);
    double[] ofFloats = narrow.toDoubleArray();
    double[] ofDoubles = wide.toDoubleArray();
    for (int i = 0; i < COUNT; i++) {
      double exact = function.exact().applyAsDouble(inputs[i]);
      assertThat(ofFloats[i]).isCloseTo(exact, within((double) function.error() * Math.ulp((float) exact)));
      assertThat(ofDoubles[i]).isCloseTo(exact, within(function.error() * Math.ulp(exact)));
    }
  }

  private static ModuleSource source() {
    String kernel =
        """
        __global__ void %1$s(double* narrow, double* wide) {
          const int i = blockIdx.x * blockDim.x + threadIdx.x;
          { const float x = narrow[i]; narrow[i] = %2$s; }
          { const double x = wide[i]; wide[i] = %2$s; }
        }
        """;
    return ModuleSource.cuda(
        FUNCTIONS.stream().map(f -> kernel.formatted(f.name(), f.call())).collect(Collectors.joining()));
  }
}
