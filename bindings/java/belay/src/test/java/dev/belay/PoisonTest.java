package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.belay.reference.Plain;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a faulting launch could write is never read as if it were right, and nothing else is affected. */
class PoisonTest extends WithKernels {
  private static final Map<String, BiFunction<Scope, Matrix, DeviceArray>> OPERATIONS =
      Map.of(
          "copy", Scope::copyOf,
          "expression", (on, matrix) -> on.evaluate(matrix.plus(1)),
          "reduction", Scope::sum,
          "product", (on, matrix) -> on.matmul(matrix, matrix),
          "flatten", Scope::flatten,
          "rearrangement", (on, matrix) -> on.removeRows(matrix, 0, 1),
          "chain", (on, matrix) -> on.sum(on.matmul(on.evaluate(matrix.times(2)), matrix.transpose())));

  /** The context's wait reports the faults that no scope's has, and these tests leave some. */
  @AfterEach
  void collectUnreportedFaults() {
    boolean more = context != null;
    while (more) {
      try {
        context.await();
        more = false;
      } catch (KernelFaultException expected) {
        // Each test has checked the reports that it is about.
      }
    }
  }

  static Stream<String> operations() {
    return OPERATIONS.keySet().stream().sorted();
  }

  @Test
  void theReportNamesKernelLineThreadAccessIndexAndSize() {
    String statement = "values[thread_index()] *= factor;";
    int line = lineOf("kernels/basics.cu", statement);
    scope.launch(basic("scale"), Grid.of(3, 32), scope.buffer(ElementType.F32, 69), 2f, 70);
    assertRefused(
        KernelFaultException.class,
        scope::await,
        "scale, line " + line + ", thread (5,0,0) of block (2,0,0): read of values[69], but values has 69 elements",
        statement);
  }

  @Test
  void everyReadThrowsEveryTime() {
    Matrix matrix = poisonedMatrix();
    for (int round = 0; round < 2; round++) {
      assertPoisoned(matrix::toFloatArray);
      assertPoisoned(matrix::toFloatRows);
      assertPoisoned(() -> matrix.get(0, 0));
      assertPoisoned(() -> matrix.transpose().toFloatArray());
      assertPoisoned(() -> matrix.sliceRows(1, 1).read(HostArray.of(new float[2])));
      assertPoisoned(() -> scope.share(matrix).toFloatArray());
    }
  }

  @Test
  void theNextWaitThrowsOnceAndTheDataStaysPoisoned() {
    Matrix matrix = poisonedMatrix();
    assertPoisoned(scope::await);
    assertThatNoException().isThrownBy(scope::await);
    assertPoisoned(matrix::toFloatArray);
  }

  @Test
  void aReadDoesNotUseUpTheWaitsError() {
    assertPoisoned(poisonedMatrix()::toFloatArray);
    assertPoisoned(scope::await);
  }

  /** There are more of these scopes than pooled streams. */
  @Test
  void noOtherScopesWaitThrows() {
    List<Scope> others = Stream.generate(context::scope).limit(100).toList();
    try {
      poisonedMatrix();
      others.forEach(Scope::await);
      assertPoisoned(scope::await);
    } finally {
      others.forEach(Scope::close);
    }
  }

  @Test
  void theContextsWaitReportsAFaultWhoseScopeHasClosed() {
    try (Scope other = context.scope()) {
      overrun(other, floats(1, 2, 3, 4));
    }
    assertPoisoned(context::await);
    assertThatNoException().isThrownBy(context::await);
  }

  @Test
  void aNestedScopeSharesItsParentsWait() {
    try (Scope inner = scope.scope()) {
      overrun(inner, floats(1, 2, 3, 4));
    }
    assertPoisoned(scope::await);
  }

  @ParameterizedTest
  @MethodSource("operations")
  void whatABuiltInOperationComputesFromItIsPoisoned(String operation) {
    try (Scope other = context.scope()) {
      Function<Matrix, DeviceArray> compute = matrix -> OPERATIONS.get(operation).apply(other, matrix);
      DeviceArray early = compute.apply(poisonedMatrix()); // The host does not yet know of the fault.
      assertPoisoned(early::toFloatArray);

      Matrix known = poisonedMatrix();
      assertPoisoned(scope::await);
      assertPoisoned(compute.apply(known)::toFloatArray);
      assertThat(compute.apply(scope.zeros(ElementType.F32, 2, 2)).toFloatArray()).isNotEmpty();
    }
  }

  @Test
  void whatKernelsOnOtherStreamsComputeFromItIsPoisoned() {
    DeviceBuffer once = scope.buffer(ElementType.F32, 4);
    DeviceBuffer twice = scope.buffer(ElementType.F32, 4);
    try (Scope first = context.scope();
        Scope second = context.scope()) {
      first.launch(basic("copy"), Grid.covering(4), poisonedMatrix(), once, 4);
      second.launch(basic("copy"), Grid.covering(4), once, twice, 4);
      assertPoisoned(twice::toFloatArray);
      assertPoisoned(once::toFloatArray);
    }
  }

  @Test
  void everyOutputIsPoisonedButNoInput() {
    DeviceBuffer in = floats(1, 2, 3, 4);
    DeviceBuffer out = scope.buffer(ElementType.F32, 5);
    scope.launch(basic("copy"), Grid.covering(5), in, out, 5);
    assertRefused(KernelFaultException.class, out::toFloatArray, "copy", "from[4]");
    assertThat(in.toFloatArray()).containsExactly(1, 2, 3, 4);
  }

  @Test
  void otherSlicesAndUnrelatedDataReadNormally() {
    DeviceBuffer before = floats(7);
    DeviceBuffer values = floats(Plain.counting(12));
    overrun(scope, values.slice(4, 4));
    DeviceBuffer after = floats(8);
    scope.launch(basic("scale"), ONE_THREAD, after, 2f, 1);

    assertPoisoned(values::toFloatArray);
    assertPoisoned(values.slice(7, 2)::toFloatArray);
    assertThat(values.slice(0, 4).toFloatArray()).containsExactly(0, 1, 2, 3);
    assertThat(values.slice(8, 4).toFloatArray()).as("where the overrun was aimed").containsExactly(8, 9, 10, 11);
    assertThat(before.toFloatArray()).containsExactly(7);
    assertThat(after.toFloatArray()).containsExactly(16);
  }

  @Test
  void aCopyThatWasMadeBeforeTheFaultIsClean() {
    DeviceBuffer values = floats(1, 2, 3, 4);
    DeviceBuffer copy = scope.copyOf(values);
    overrun(scope, values);
    assertPoisoned(values::toFloatArray);
    assertThat(copy.toFloatArray()).containsExactly(1, 2, 3, 4);
  }

  @Test
  void everyKindOfOverwriteClearsIt() {
    Matrix clean = scope.constant(ElementType.F32, 2, 2, 1);
    Map<String, Consumer<Matrix>> overwrites =
        Map.of(
            "write", target -> scope.write(target, HostArray.of(new float[] {2, 2, 2, 2})),
            "fill", target -> scope.fill(target, 2),
            "assign", target -> scope.assign(target, clean.times(2)),
            "product", target -> scope.matmulInto(target, clean, clean));
    overwrites.forEach(
        (name, overwrite) -> {
          Matrix matrix = poisonedMatrix();
          overwrite.accept(matrix);
          assertThatNoException().as(name).isThrownBy(matrix::toFloatArray);
          assertThat(matrix.toFloatArray()).as(name).containsOnly(2);
        });
  }

  @Test
  void aPartialOverwriteClearsOnlyItsPart() {
    DeviceBuffer values = floats(1, 2, 3, 4);
    overrun(scope, values);
    scope.write(values.slice(1, 2), HostArray.of(new float[] {5, 6}));
    assertThat(values.slice(1, 2).toFloatArray()).containsExactly(5, 6);
    assertPoisoned(values.slice(0, 1)::toFloatArray);
    assertPoisoned(values.slice(3, 1)::toFloatArray);
  }

  @Test
  void anUpdateInPlaceDoesNotClearIt() {
    Matrix clean = scope.constant(ElementType.F32, 2, 2, 1);
    Matrix matrix = poisonedMatrix();
    scope.assign(matrix, matrix.plus(1));
    assertPoisoned(matrix::toFloatArray);
    scope.matmulInto(matrix, clean, clean, 1, 1);
    assertPoisoned(matrix::toFloatArray);
    scope.launch(basic("scale"), Grid.covering(4), matrix, 2f, 4);
    assertPoisoned(matrix::toFloatArray);
  }

  @Test
  void memoryThatIsUsedAgainIsClean() {
    for (int round = 0; round < 10; round++) {
      poisonedMatrix().close();
      assertThat(scope.zeros(ElementType.F32, 2, 2).toFloatArray()).containsOnly(0);
    }
  }

  @Test
  void theContextStaysHealthyAndTheSameKernelThenWorks() {
    assertPoisoned(poisonedMatrix()::toFloatArray);
    assertThat(context.isHealthy()).isTrue();
    DeviceBuffer values = floats(1, 2);
    scope.launch(basic("scale"), Grid.covering(2), values, 3f, 2);
    assertThat(values.toFloatArray()).containsExactly(3, 6);
  }

  private Matrix poisonedMatrix() {
    Matrix matrix = scope.matrix(2, 2, Plain.counting(4));
    overrun(scope, matrix);
    return matrix;
  }

  /** Scales five elements of an array that has four. */
  private void overrun(Scope on, DeviceArray four) {
    on.launch(basic("scale"), Grid.of(1, 5), four, 2f, 5);
  }

  private static void assertPoisoned(ThrowingCallable read) {
    assertRefused(KernelFaultException.class, read, "scale", "values[4]");
  }
}
