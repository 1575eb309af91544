package dev.belay;

import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each method of {@link Expr} reaches the right operation with its arguments in order. They are found by reflection, so
 * a new one fails until it has a reference here. The wiring is the same for every device, so the CPU stands for all.
 */
class ExprFunctionsTest {
  /** These tell apart the near twins: rint and round, fmod and remainder, max and fmax, {@code <} and {@code <=}. */
  private static final double[] POINTS = {-2.5, -0.75, 0, 0.3, 1.75, 2.5, NaN};

  private static final Map<String, DoubleUnaryOperator> UNARY =
      Map.ofEntries(
          entry("negate", a -> -a),
          entry("abs", Math::abs),
          entry("acos", Math::acos),
          entry("acosh", a -> Math.log(a + Math.sqrt(a * a - 1))),
          entry("asin", Math::asin),
          entry("asinh", a -> Math.log(a + Math.sqrt(a * a + 1))),
          entry("atan", Math::atan),
          entry("atanh", a -> Math.log((1 + a) / (1 - a)) / 2),
          entry("cbrt", Math::cbrt),
          entry("ceil", Math::ceil),
          entry("cos", Math::cos),
          entry("cosh", Math::cosh),
          entry("cospi", a -> Math.cos(Math.PI * a)),
          entry("exp", Math::exp),
          entry("exp2", a -> Math.pow(2, a)),
          entry("exp10", a -> Math.pow(10, a)),
          entry("expm1", Math::expm1),
          entry("floor", Math::floor),
          entry("isFinite", a -> truth(Double.isFinite(a))),
          entry("isNaN", a -> truth(Double.isNaN(a))),
          entry("log", Math::log),
          entry("log10", Math::log10),
          entry("log1p", Math::log1p),
          entry("log2", a -> Math.log(a) / Math.log(2)),
          entry("logb", a -> Math.floor(Math.log(Math.abs(a)) / Math.log(2))),
          entry("rcbrt", a -> 1 / Math.cbrt(a)),
          entry("relu", a -> Math.max(a, 0)),
          entry("rint", Math::rint),
          entry("round", a -> Math.signum(a) * Math.floor(Math.abs(a) + 0.5)),
          entry("rsqrt", a -> 1 / Math.sqrt(a)),
          entry("sigmoid", a -> 1 / (1 + Math.exp(-a))),
          entry("sin", Math::sin),
          entry("sinh", Math::sinh),
          entry("sinpi", a -> Math.sin(Math.PI * a)),
          entry("sqrt", Math::sqrt),
          entry("tan", Math::tan),
          entry("tanh", Math::tanh),
          entry("trunc", a -> a - a % 1));

  /** The JDK lacks these; the values at 0.3 are SciPy's. */
  private static final Map<String, Double> SPECIAL =
      Map.ofEntries(
          entry("erf", 0.3286267594591274),
          entry("erfc", 0.6713732405408726),
          entry("erfcinv", 0.7328690779592171),
          entry("erfcx", 0.7345993345676554),
          entry("erfinv", 0.2724627147267544),
          entry("j0", 0.9776262465382961),
          entry("j1", 0.148318816273104),
          entry("lgamma", 1.0957979948180756),
          entry("normcdf", 0.6179114221889526),
          entry("normcdfinv", -0.5244005127080409),
          entry("tgamma", 2.991568987687591),
          entry("y0", -0.8072735778045195),
          entry("y1", -2.2931051383885293));

  private static final Map<String, DoubleBinaryOperator> BINARY =
      Map.ofEntries(
          entry("plus", (a, b) -> a + b),
          entry("minus", (a, b) -> a - b),
          entry("times", (a, b) -> a * b),
          entry("dividedBy", (a, b) -> a / b),
          entry("lessThan", (a, b) -> truth(a < b)),
          entry("lessOrEqual", (a, b) -> truth(a <= b)),
          entry("equalTo", (a, b) -> truth(a == b)),
          entry("notEqualTo", (a, b) -> truth(a != b)),
          entry("greaterThan", (a, b) -> truth(a > b)),
          entry("greaterOrEqual", (a, b) -> truth(a >= b)),
          entry("atan2", Math::atan2),
          entry("bipolarSigmoid", (a, slope) -> 2 / (1 + Math.exp(-slope * a)) - 1),
          entry("copySign", Math::copySign),
          entry("fdim", (a, b) -> Math.max(a - b, 0)),
          entry("fdivide", (a, b) -> a / b),
          entry("floorDiv", (a, b) -> b == 0 ? a / b : Math.rint((a - floorMod(a, b)) / b)),
          entry("floorMod", ExprFunctionsTest::floorMod),
          entry("fmax", (a, b) -> Double.isNaN(a) ? b : b > a ? b : a),
          entry("fmin", (a, b) -> Double.isNaN(a) ? b : b < a ? b : a),
          entry("fmod", (a, b) -> a % b),
          entry("hypot", Math::hypot),
          entry("max", Math::max),
          entry("min", Math::min),
          entry("nextAfter", Math::nextAfter),
          entry("pow", Math::pow),
          entry("remainder", Math::IEEEremainder));

  private static final Map<String, Ternary> TERNARY =
      Map.of(
          "clamp", (a, low, high) -> Math.min(Math.max(a, low), high),
          "fma", Math::fma,
          "select", (a, ifTrue, ifFalse) -> a != 0 ? ifTrue : ifFalse);

  private static final Map<String, LongBinaryOperator> ON_BITS =
      Map.of(
          "bitNot", (a, b) -> ~a,
          "bitAnd", (a, b) -> a & b,
          "bitOr", (a, b) -> a | b,
          "bitXor", (a, b) -> a ^ b,
          "shiftLeft", (a, b) -> a << b,
          "shiftRight", (a, b) -> a >> b,
          "bitCount", (a, b) -> Long.bitCount(a));

  @AutoClose private static final Context CPU = Context.open(Device.cpu());

  @AutoClose private final Scope scope = CPU.scope();

  private interface Ternary {
    double apply(double a, double b, double c);
  }

  static Stream<Method> functions() {
    Set<String> testedApart = Set.of("cast");
    return Arrays.stream(Expr.class.getMethods())
        .filter(method -> method.isDefault() && !testedApart.contains(method.getName()));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("functions")
  void agreesWithItsReference(Method method) throws ReflectiveOperationException {
    String name = method.getName();
    if (SPECIAL.containsKey(name)) {
      assertThat(call(method, 0.3)).isCloseTo(SPECIAL.get(name), within(1e-12));
      return;
    }
    if (ON_BITS.containsKey(name)) {
      Matrix a = scope.matrix(1, 1, HostArray.of(new long[] {-1234}));
      Object[] arguments =
          Arrays.stream(method.getParameterTypes()).map(t -> t == long.class ? 7 : Expr.of(7)).toArray();
      assertThat(scope.evaluate((Expr) method.invoke(a, arguments)).toLongArray())
          .containsExactly(ON_BITS.get(name).applyAsLong(-1234, 7));
      return;
    }
    for (double[] point : points(1 + method.getParameterCount())) {
      if (List.of(method.getParameterTypes()).contains(long.class)) {
        Arrays.setAll(point, i -> i == 0 ? point[i] : (long) point[i]);
      }
      double expected = reference(name, point);
      // A tolerance would let nextAfter pass for doing nothing.
      double tolerance = name.equals("nextAfter") ? 0 : 1e-12;
      assertThat(call(method, point)).as("at %s", Arrays.toString(point)).isCloseTo(expected, within(tolerance));
    }
  }

  @Test
  void anInfinityIsNeitherFiniteNorNaN() {
    Matrix infinity = scope.column(POSITIVE_INFINITY);
    assertThat(scope.evaluate(infinity.isFinite()).toDouble()).isZero();
    assertThat(scope.evaluate(infinity.isNaN()).toDouble()).isZero();
  }

  @Test
  void aLongKeepsAllItsBits() {
    long odd = 0x9E3779B97F4A7C15L;
    Matrix three = scope.constant(ElementType.U64, 1, 1, 3);
    assertThat(scope.evaluate(three.times(odd).bitXor(-2)).toLongArray()).containsExactly(3 * odd ^ -2);
  }

  @Test
  void aCastGivesEveryType() {
    for (ElementType type : ElementType.values()) {
      Matrix cast = scope.evaluate(scope.column(100.0).cast(type));
      assertThat(cast.type()).isEqualTo(type);
      assertThat(cast.toDouble()).isEqualTo(100);
    }
  }

  @Test
  void aCastToAnIntegerTruncatesAndSaturatesAFloatAndWrapsAnInteger() {
    Expr bytes = scope.column(-1.9, 1.9, 300, NaN).cast(ElementType.I8);
    assertThat(scope.evaluate(bytes).toByteArray()).containsExactly(-1, 1, 127, 0);
    assertThat(scope.evaluate(scope.column(300.0).cast(ElementType.I32).cast(ElementType.U8)).toDouble()).isEqualTo(44);
  }

  private double call(Method method, double... point) throws ReflectiveOperationException {
    Class<?>[] types = method.getParameterTypes();
    Object[] arguments = new Object[types.length];
    Arrays.setAll(arguments, i -> types[i] == double.class ? point[i + 1] : scope.column(point[i + 1]));
    if (List.of(types).contains(long.class)) {
      Arrays.setAll(arguments, i -> (long) point[i + 1]);
    }
    return scope.evaluate((Expr) method.invoke(scope.column(point[0]), arguments)).toDouble();
  }

  private static double reference(String name, double[] point) {
    return switch (point.length) {
      case 1 -> UNARY.get(name).applyAsDouble(point[0]);
      case 2 -> BINARY.get(name).applyAsDouble(point[0], point[1]);
      default -> TERNARY.get(name).apply(point[0], point[1], point[2]);
    };
  }

  /** Returns every way to choose that many of the points. */
  private static List<double[]> points(int arity) {
    if (arity == 0) {
      return List.of(new double[0]);
    }
    List<double[]> all = new ArrayList<>();
    for (double[] start : points(arity - 1)) {
      for (double last : POINTS) {
        double[] point = Arrays.copyOf(start, arity);
        point[arity - 1] = last;
        all.add(point);
      }
    }
    return all;
  }

  private static double floorMod(double a, double b) {
    return a % b * b < 0 ? a % b + b : a % b;
  }

  private static double truth(boolean holds) {
    return holds ? 1 : 0;
  }
}
