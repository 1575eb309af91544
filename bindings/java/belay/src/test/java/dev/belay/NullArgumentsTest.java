package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A null that reached the glue could crash the JVM. Methods are found by reflection, so that a new one is covered. */
class NullArgumentsTest extends OnEachDevice {
  @Test
  void everyReferenceArgumentOfEveryPublicMethodIsChecked() {
    List<Object> examples = examples();
    int checked = 0;
    for (Object receiver : examples) {
      for (Method method : receiver.getClass().getMethods()) {
        if (isBelays(method)) {
          checked += checkEachArgument(receiver, method, examples);
        }
      }
    }
    assertThat(checked).as("arguments found by reflection").isGreaterThan(270);
  }

  @Test
  void aConstructorsArgumentIsChecked() {
    assertRefused(NullPointerException.class, () -> new NetworkShape(null, 1, 1, 1), "cell");
    assertRefused(NullPointerException.class, () -> new Offspring(0, null), "mutation");
  }

  @Test
  void aNullInsideACollectionIsNamed() {
    NetworkShape shape = new NetworkShape(Cell.SUMMED_GATE, 1, 1, 1);
    Map<NetworkPart, HostArray> noValue = Collections.singletonMap(NetworkPart.W_IN, null);
    Map<NetworkPart, HostArray> noKey = Collections.singletonMap(null, HostArray.of(new float[1]));
    List<String> strings = Arrays.asList("a", "b", null);
    List<Match> matches = Arrays.asList(new Match(0, 0, 1), null);

    assertRefused(NullPointerException.class, () -> scope.network(shape, noValue), "W_IN is null");
    assertRefused(NullPointerException.class, () -> scope.network(shape, noKey), "name is null");
    assertRefused(NullPointerException.class, () -> scope.strings(strings, Normalization.none()), "string 2 is null");
    assertRefused(NullPointerException.class, () -> Match.oneToOne(matches), "match 1 is null");

    StringSet set = scope.strings(List.of("a"), Normalization.none());
    Population parents = scope.population(List.of(shape));
    List<Network> networks = Arrays.asList(scope.network(shape), null);
    List<Offspring> offspring = Arrays.asList(Offspring.copyOf(0), null);
    assertRefused(NullPointerException.class, () -> set.search(strings, Similarity.jaro().best(1)), "string 2 is null");
    assertRefused(NullPointerException.class, () -> scope.population(Arrays.asList(shape, null)), "shape 1 is null");
    assertRefused(NullPointerException.class, () -> scope.populationOf(networks), "network 1 is null");
    assertRefused(NullPointerException.class, () -> scope.breed(parents, offspring, 0), "offspring 1 is null");
  }

  /** One object of each type that has methods or is passed to one. */
  private List<Object> examples() {
    NetworkShape shape = new NetworkShape(Cell.SUMMED_GATE, 1, 1, 1);
    ModuleSource source = WithKernels.resource("kernels/scale.ptx");
    KernelModule module = scope.compile(source);
    StringSet strings = scope.strings(List.of("a"), Normalization.none());
    return List.of(
        device,
        context,
        ContextOptions.defaults(),
        context.memoryStats(),
        context.newStream(),
        scope,
        scope.mark(),
        scope.record(step -> {}),
        scope.column(1f),
        scope.column(1f).negate(),
        scope.column(1f).batch(1),
        scope.sparseMatrix(1, 1, new int[0], new int[0], new float[0]),
        scope.buffer(ElementType.F32, 1),
        Per.ROW,
        Order.ASCENDING,
        ProductPrecision.FULL,
        Factorization.LU,
        VectorMetric.DOT,
        ElementType.F32,
        HostArray.of(new float[1]),
        shape,
        scope.network(shape),
        NetworkPart.READOUT,
        scope.population(List.of(shape)),
        Mutation.none(),
        Offspring.copyOf(0),
        Selection.tournament(2),
        Crossover.UNIFORM,
        Mlp.withInputs(1),
        Activation.relu(),
        Loss.MEAN_SQUARE,
        Path.of("unused"),
        strings,
        scope.joinWithin(strings, Similarity.jaro().best(1)),
        scope.searchIndex(Normalization.none()),
        RecordField.of(strings),
        Normalization.none(),
        Distance.levenshtein(),
        Similarity.levenshtein(),
        Similarity.levenshtein().atLeast(1),
        new Match(0, 0, 1),
        source,
        module,
        module.kernel("scale"),
        Grid.of(1, 1),
        Argument.nullPointer(),
        new Object[0],
        Device.class,
        "name",
        List.of(),
        Map.of(),
        new int[0],
        new long[0],
        new double[0],
        new MatrixView[0],
        new float[1]);
  }

  private static boolean isBelays(Method method) {
    return method.getDeclaringClass().getPackage() == Device.class.getPackage() && !method.getName().equals("equals");
  }

  private static int checkEachArgument(Object receiver, Method method, List<Object> examples) {
    Class<?>[] types = method.getParameterTypes();
    int[] references = IntStream.range(0, types.length).filter(i -> !types[i].isPrimitive()).toArray();
    for (int missing : references) {
      Object[] values = new Object[types.length];
      Arrays.setAll(values, i -> i == missing ? null : exampleOf(types[i], examples));
      assertThatThrownBy(() -> method.invoke(receiver, values), "argument %d of %s", missing, method)
          .cause()
          .isInstanceOf(NullPointerException.class)
          .message()
          .as("argument %d of %s is named, not just dereferenced", missing, method)
          .matches("\\w+( is null)?|an input of the expression is null");
    }
    return references.length;
  }

  private static Object exampleOf(Class<?> type, List<Object> examples) {
    if (type.isPrimitive()) {
      return (byte) 1; // Reflection widens a byte to any numeric type.
    }
    return examples.stream().filter(type::isInstance).findFirst().orElseThrow();
  }
}
