package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.reference.Plain;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class ScopeTest extends OnEachDevice {
  private static final NetworkShape SHAPE = new NetworkShape(Cell.SUMMED_GATE, 1, 1, 1);

  @Test
  void closingClosesEveryKindOfResultAndItsViews() {
    Scope inner = scope.scope();
    Matrix matrix = inner.column(1f);
    List<ThrowingCallable> uses = new ArrayList<>();
    uses.add(matrix::toFloatArray);
    uses.add(matrix.transpose()::toFloatArray);
    uses.add(inner.buffer(ElementType.I32, 2).slice(0, 1)::toIntArray);
    uses.add(inner.mark()::await);
    Network network = inner.network(SHAPE);
    uses.add(() -> scope.step(network, new float[1]));
    StringSet strings = inner.strings(List.of("a"), Normalization.none());
    uses.add(() -> strings.get(0));

    inner.close();
    assertThat(uses).allSatisfy(use -> assertRefused(ClosedException.class, use, "closed"));
  }

  @Test
  void aClosedScopeDoesNoMoreWork() {
    Matrix matrix = scope.column(2f);
    StringSet strings = scope.strings(List.of("a"), Normalization.none());
    Scope inner = scope.scope();
    inner.close();
    inner.close();

    List<ThrowingCallable> uses =
        List.of(
            inner::scope,
            inner::await,
            inner::mark,
            () -> inner.column(1f),
            () -> inner.keep(matrix),
            () -> inner.share(matrix),
            () -> inner.matmulInto(matrix, matrix, matrix),
            () -> inner.write(matrix, HostArray.of(new float[1])),
            () -> inner.match(strings, strings, Similarity.levenshtein().atLeast(1)));
    assertThat(uses).allSatisfy(use -> assertRefused(ClosedException.class, use, "the scope is closed"));
    assertThat(matrix.toFloatArray()).containsExactly(2);
  }

  @Test
  void closingClosesNestedScopes() {
    Scope outer = context.scope();
    Scope innermost = outer.scope().scope();
    Matrix matrix = innermost.column(1f);
    outer.close();
    assertRefused(ClosedException.class, matrix::toFloatArray, "matrix", "closed");
    assertRefused(ClosedException.class, innermost::mark, "the scope is closed");
  }

  @Test
  void scopesNestToAnyDepth() {
    try (Context own = Context.open(device)) {
      Scope outermost = own.scope();
      Scope innermost = outermost;
      List<Matrix> held = new ArrayList<>();
      for (int depth = 1; depth <= 200_000; depth++) {
        innermost = innermost.scope();
        if (depth % 100 == 0) {
          held.add(innermost.zeros(ElementType.F32, 1, 1));
        }
      }
      assertThat(own.memoryStats().allocations()).isEqualTo(held.size());
      outermost.close();
      assertThat(own.memoryStats().allocations()).isZero();
      assertRefused(ClosedException.class, innermost::mark, "the scope is closed");
      assertRefused(ClosedException.class, held.get(0)::toFloatArray, "closed");
    }
  }

  @Test
  void aResultBelongsToTheScopeThatMadeItAndNotToItsOperands() {
    Matrix product;
    try (Scope inner = scope.scope()) {
      Matrix three = inner.column(3f);
      product = scope.matmul(three, three);
    }
    assertThat(product.toFloatArray()).containsExactly(9);
  }

  @Test
  void keepHandsAnObjectUpOneLevel() {
    Scope middle = scope.scope();
    Matrix kept;
    try (Scope inner = middle.scope()) {
      kept = inner.keep(inner.column(1f));
    }
    assertThat(kept.toFloatArray()).containsExactly(1);
    middle.close();
    assertRefused(ClosedException.class, kept::toFloatArray, "closed");
  }

  @Test
  void keepFromAnOutermostScopeHandsAnObjectToTheCaller() {
    Matrix kept;
    try (Scope outermost = context.scope()) {
      kept = outermost.keep(outermost.column(3f));
    }
    assertThat(scope.matmul(kept, kept).toFloatArray()).containsExactly(9);
    kept.close();
    assertRefused(ClosedException.class, kept::toFloatArray, "closed");
  }

  @Test
  void onlyAScopesOwnOpenObjectsCanBeKept() {
    Scope inner = scope.scope();
    Matrix kept = inner.keep(inner.column(1f));
    Matrix closed = inner.column(1f);
    closed.close();
    assertRefused(IllegalArgumentException.class, () -> inner.keep(scope.column(1f)), "does not belong");
    assertRefused(IllegalArgumentException.class, () -> inner.keep(kept), "does not belong");
    assertRefused(ClosedException.class, () -> inner.keep(closed), "keep", "closed");
  }

  @Test
  void aSharedObjectSeesTheSameDataAndOutlivesTheOriginal() {
    Scope inner = scope.scope();
    Matrix matrix = inner.column(0f);
    DeviceBuffer buffer = inner.buffer(ElementType.I32, 1);
    Network network = inner.network(SHAPE);
    Matrix sharedMatrix = scope.share(matrix);
    DeviceBuffer sharedBuffer = scope.share(buffer);
    Network sharedNetwork = scope.share(network);
    StringSet sharedStrings = scope.share(inner.strings(List.of("A b"), Normalization.words()));
    inner.write(matrix, HostArray.of(new float[] {1}));
    inner.write(buffer, HostArray.of(new int[] {2}));
    inner.write(network, NetworkPart.READOUT, HostArray.of(new float[] {3}));
    inner.close();

    assertThat(sharedMatrix.toFloatArray()).containsExactly(1);
    assertThat(sharedBuffer.toIntArray()).containsExactly(2);
    assertThat(sharedNetwork.toFloatArray(NetworkPart.READOUT)).containsExactly(3);
    assertThat(sharedStrings.get(0)).isEqualTo("a b");
    assertRefused(ClosedException.class, () -> scope.share(matrix), "closed");
  }

  @Test
  void everyKindOfObjectMayBeClosedEarlyAndAgain() {
    Matrix matrix = scope.column(1f);
    DeviceBuffer buffer = scope.buffer(ElementType.I32, 1);
    Network network = scope.network(SHAPE);
    StringSet strings = scope.strings(List.of("a"), Normalization.none());
    List<Resource> all = List.of(matrix, buffer, network, strings);
    all.forEach(Resource::close);

    // This may well take the place of the closed matrix, whose second close must not reach it.
    Matrix successor = scope.column(2f);
    all.forEach(Resource::close);
    assertThat(successor.toFloatArray()).containsExactly(2);
    assertRefused(ClosedException.class, matrix::toFloatArray, "matrix", "closed");
    assertRefused(ClosedException.class, buffer::toIntArray, "buffer", "closed");
    assertRefused(ClosedException.class, () -> network.toFloatArray(NetworkPart.READOUT), "network", "closed");
    assertRefused(ClosedException.class, () -> strings.get(0), "string set", "closed");
  }

  @Test
  void queuedWorkSurvivesTheClosingOfItsOperands() {
    double[][] values = Plain.wholeNumbers(new Random(1), 300, 300);
    Matrix operand = scope.matrix(values);
    Matrix product = scope.matmul(operand, operand);
    operand.close();
    try (Scope other = context.scope()) {
      other.zeros(ElementType.F64, 300, 300);
      assertThat(product.toDoubleRows()).isEqualTo(Plain.product(values, values));
    }
  }
}
