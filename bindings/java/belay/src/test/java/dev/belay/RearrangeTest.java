package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RearrangeTest extends OnEachDevice {
  private Matrix matrix;

  @BeforeEach
  void makeMatrix() {
    matrix = scope.matrix(3, 2, HostArray.of(new int[][] {{1, 2}, {3, 4}, {5, 6}}));
  }

  @Test
  void aCopyIsIndependentOfItsSource() {
    DeviceBuffer buffer = scope.buffer(HostArray.of(new long[] {1, 2, 3}));
    Matrix matrixCopy = scope.copyOf(matrix.transpose());
    DeviceBuffer bufferCopy = scope.copyOf(buffer.slice(1, 2));
    scope.write(matrix, HostArray.of(new int[6]));
    scope.write(buffer, HostArray.of(new long[3]));
    assertThat(matrixCopy.toIntRows()).isEqualTo(new int[][] {{1, 3, 5}, {2, 4, 6}});
    assertThat(bufferCopy.toLongArray()).containsExactly(2, 3);
  }

  @Test
  void aCopyCrossesToAnotherContextAndBack() {
    DeviceBuffer buffer = scope.buffer(HostArray.of(new long[] {1, 2, 3}));
    for (Device elsewhere : new Device[] {Device.cpu(), device}) {
      Matrix matrixBack;
      DeviceBuffer bufferBack;
      try (Context other = Context.open(elsewhere);
          Scope theirs = other.scope()) {
        Matrix there = theirs.copyOf(matrix.sliceRows(1, 2).transpose());
        assertThat(there.context()).isSameAs(other);
        matrixBack = scope.copyOf(there);
        bufferBack = scope.copyOf(theirs.copyOf(buffer.slice(1, 2)));
      }
      assertThat(matrixBack.toIntRows()).isEqualTo(new int[][] {{3, 5}, {4, 6}});
      assertThat(bufferBack.toLongArray()).containsExactly(2, 3);
    }
  }

  @Test
  void reshapingAndFlatteningShareTheElements() {
    DeviceBuffer flat = scope.flatten(matrix.sliceRows(1, 2));
    Matrix fromMatrix = scope.reshape(matrix, 2, 3);
    Matrix fromBuffer = scope.reshape(flat.slice(1, 3), 1, 3);
    scope.write(flat, HostArray.of(new int[] {30, 40, 50, 60}));
    matrix.close();
    assertThat(fromMatrix.toIntRows()).isEqualTo(new int[][] {{1, 2, 30}, {40, 50, 60}});
    assertThat(fromBuffer.toIntRows()).isEqualTo(new int[][] {{40, 50, 60}});
  }

  @Test
  void reshapingNeedsTheSameCountNoGapsAndTheSameContext() {
    assertRefused(ShapeException.class, () -> scope.reshape(matrix, 2, 2), "2x2");
    assertRefused(ShapeException.class, () -> scope.flatten(matrix.transpose()), "2x3");
    assertRefused(IllegalArgumentException.class, () -> scope.reshape(matrix, -1, 6), "rows is negative: -1");
    try (Context other = Context.open(Device.cpu());
        Scope theirs = other.scope()) {
      assertRefused(WrongContextException.class, () -> theirs.reshape(matrix, 1, 6), "source");
      assertRefused(WrongContextException.class, () -> theirs.flatten(matrix), "source");
    }
  }

  @Test
  void gathersRowsInAnyOrder() {
    BufferView indices = scope.buffer(HostArray.of(new int[] {9, 2, 0, 2})).slice(1, 3);
    assertThat(scope.gatherRows(matrix, indices).toIntRows()).isEqualTo(new int[][] {{5, 6}, {1, 2}, {5, 6}});
  }

  @Test
  void anIndexMustBeAnIntegerAndARow() {
    BufferView indices = scope.buffer(HostArray.of(new int[] {17, -1}));
    assertRefused(IndexOutOfBoundsException.class, () -> scope.gatherRows(matrix, indices.slice(0, 1)), "17");
    assertRefused(IndexOutOfBoundsException.class, () -> scope.gatherRows(matrix, indices.slice(1, 1)), "-1");
    assertRefused(ElementTypeException.class, () -> scope.gatherRows(matrix, scope.buffer(ElementType.F32, 1)), "f32");
  }

  @Test
  void insertsRowsAndColumns() {
    assertThat(scope.insertRows(matrix, 1, matrix.sliceRows(2, 1)).toIntRows())
        .isEqualTo(new int[][] {{1, 2}, {5, 6}, {3, 4}, {5, 6}});
    assertThat(scope.insertColumns(matrix, 2, matrix.sliceColumns(0, 1)).toIntRows())
        .isEqualTo(new int[][] {{1, 2, 1}, {3, 4, 3}, {5, 6, 5}});
  }

  @Test
  void removesRowsAndColumns() {
    assertThat(scope.removeRows(matrix, 1, 2).toIntRows()).isEqualTo(new int[][] {{1, 2}});
    assertThat(scope.removeColumns(matrix, 0, 1).toIntRows()).isEqualTo(new int[][] {{2}, {4}, {6}});
  }

  @Test
  void whatIsInsertedOrRemovedMustFit() {
    assertRefused(ShapeException.class, () -> scope.insertRows(matrix, 0, matrix.transpose()), "3x2", "2x3");
    assertRefused(IndexOutOfBoundsException.class, () -> scope.insertColumns(matrix, 7, matrix), "7");
    assertRefused(IndexOutOfBoundsException.class, () -> scope.removeRows(matrix, 2, 2), "3");
    assertRefused(IndexOutOfBoundsException.class, () -> scope.insertRows(matrix, -1, matrix), "index is negative");
    assertRefused(IndexOutOfBoundsException.class, () -> scope.insertColumns(matrix, -1, matrix), "index is negative");
    assertRefused(IndexOutOfBoundsException.class, () -> scope.removeRows(matrix, -1, 1), "first is negative");
    assertRefused(IndexOutOfBoundsException.class, () -> scope.removeColumns(matrix, 0, -1), "count is negative");
  }
}
