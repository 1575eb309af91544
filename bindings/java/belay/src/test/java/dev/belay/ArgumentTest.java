package dev.belay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.reference.Plain;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every kind of argument reaches a kernel, and one that does not fit is refused before the launch. */
class ArgumentTest extends WithKernels {
  @Test
  void tooFewOrTooManyAreRefusedWithTheSignature() {
    String wanted = "scale(float* values, float factor, int count) takes 3 arguments";
    assertScaleRefuses(IllegalArgumentException.class, List.of(floats(1), 2f), wanted, "given 2");
    assertScaleRefuses(IllegalArgumentException.class, List.of(floats(1), 2f, 1, 1), wanted, "given 4");
  }

  @Test
  void aFloatTakesOnlyAFloat() {
    DeviceBuffer values = floats(1);
    assertScaleRefuses(ElementTypeException.class, List.of(values, 2.0, 1), "is float factor", "given a double");
    assertScaleRefuses(ElementTypeException.class, List.of(values, 2, 1), "is float factor", "the integer 2");
    assertScaleRefuses(ElementTypeException.class, List.of(values, values, 1), "is float factor", "of f32");
    assertThat(values.toFloatArray()).containsExactly(1);
  }

  @Test
  void aDoubleTakesOnlyADoubleAndAnIntegerNoFloat() {
    DeviceBuffer out = scope.buffer(ElementType.F64, 2);
    Kernel reals = basic("reals");
    assertRefused(ElementTypeException.class, () -> scope.launch(reals, ONE_THREAD, out, 1f, 1f), "is double wide");
    assertScaleRefuses(ElementTypeException.class, List.of(floats(1), 2f, 1f), "is int count", "given a float");
  }

  @Test
  void aPointerTakesNoNumber() {
    assertScaleRefuses(ElementTypeException.class, List.of(0x7F00_0000_0000L, 2f, 1), "is float* values", "integer");
  }

  @Test
  void aPointerTakesOnlyItsKindAndWidthOfElement() {
    assertRefused(ElementTypeException.class, () -> scope.launch(basic("add"), ONE_THREAD, floats(1), 1, 1), "f32");
    assertScaleRefuses(ElementTypeException.class, List.of(ints(1), 2f, 1), "float*", "i32");
    assertScaleRefuses(ElementTypeException.class, List.of(scope.column(1.0), 2f, 1), "float*", "f64");

    DeviceBuffer unsigned = scope.buffer(ElementType.U32, 1);
    launch(basic("add"), ONE_THREAD, unsigned, 5, 1);
    assertThat(unsigned.toIntArray()).containsExactly(5);
  }

  @Test
  void javasOwnObjectsAreRefusedWithAdvice() {
    assertScaleRefuses(IllegalArgumentException.class, List.of(new float[1], 2f, 1), "argument 1", "in a buffer");
    assertScaleRefuses(IllegalArgumentException.class, List.of(floats(1), "2", 1), "argument 2", "String");
    assertScaleRefuses(NullPointerException.class, Arrays.asList(null, 2f, 1), "argument 1", "nullPointer()");
  }

  @Test
  void aClosedBufferIsRefused() {
    DeviceBuffer values = floats(1);
    values.close();
    assertScaleRefuses(ClosedException.class, List.of(values, 2f, 1), "closed");
  }

  @Test
  void integersConvertBetweenWidthsUpToTheirLimits() {
    DeviceBuffer out = scope.buffer(ElementType.I64, 8);
    Argument allOnes = Argument.unsigned(-1);
    launch(basic("integers"), ONE_THREAD, out, -128L, 65_535, (byte) -3, 0xFFFF_FFFFL, (short) -5, allOnes, true, 1);
    assertThat(out.toLongArray()).containsExactly(-128, 65_535, -3, 0xFFFF_FFFFL, -5, -1, 1, 1);
  }

  @ParameterizedTest(name = "{2} for {1}")
  @CsvSource({
    "1, tiny, 128",
    "1, tiny, -129",
    "2, small, 65536",
    "2, small, -1",
    "3, medium, 2147483648",
    "4, natural, -1",
    "6, huge, -1",
    "7, truth, 2",
    "8, mode, 32768"
  })
  void anIntegerThatDoesNotFitIsRefused(int position, String name, long value) {
    Object[] arguments = {scope.buffer(ElementType.I64, 8), 0, 0, 0, 0, 0, 0, 0, 0};
    arguments[position] = value;
    String problem = name + ", and cannot hold " + value;
    Kernel integers = basic("integers");
    assertRefused(IllegalArgumentException.class, () -> scope.launch(integers, ONE_THREAD, arguments), problem);
  }

  @Test
  void realsArriveExactly() {
    DeviceBuffer out = scope.buffer(ElementType.F64, 2);
    launch(basic("reals"), ONE_THREAD, out, 0.1f, Math.PI);
    assertThat(out.toDoubleArray()).containsExactly(0.1f, Math.PI);
  }

  @Test
  void aSliceOfABufferStartsAtItsFirstElement() {
    DeviceBuffer values = floats(1, 2, 3, 4);
    launch(basic("scale"), Grid.covering(2), values.slice(1, 2), 10f, 2);
    assertThat(values.toFloatArray()).containsExactly(1, 20, 30, 4);
  }

  @Test
  void aMatrixAndItsRowsAreRowMajor() {
    Matrix matrix = scope.matrix(3, 2, Plain.counting(6));
    launch(basic("scale"), Grid.covering(6), matrix, 2f, 6);
    launch(basic("scale"), Grid.covering(2), matrix.sliceRows(1, 1), -1f, 2);
    assertThat(matrix.toFloatArray()).containsExactly(0, 2, -4, -6, 8, 10);
  }

  @Test
  void aViewThatIsNotContiguousIsRefused() {
    Matrix matrix = scope.zeros(ElementType.F32, 3, 2);
    assertScaleRefuses(ShapeException.class, List.of(matrix.transpose(), 2f, 6), "contiguous");
    assertScaleRefuses(ShapeException.class, List.of(matrix.sliceColumns(0, 1), 2f, 3), "contiguous");
  }

  @Test
  void aVoidPointerTakesAnyElementsOrNull() {
    DeviceBuffer out = scope.buffer(ElementType.I32, 3);
    launch(basic("first_byte"), ONE_THREAD, out.slice(0, 1), scope.buffer(HostArray.of(new byte[] {9})));
    launch(basic("first_byte"), ONE_THREAD, out.slice(1, 1), scope.buffer(HostArray.of(new long[] {0x107})));
    launch(basic("first_byte"), ONE_THREAD, out.slice(2, 1), Argument.nullPointer());
    assertThat(out.toIntArray()).containsExactly(9, 7, -1);
  }

  @Test
  void aWriteToAReadOnlyArgumentIsAFaultThatLeavesItIntact() {
    DeviceBuffer values = floats(1);
    launch(basic("scale"), ONE_THREAD, Argument.readOnly(values), 2f, 1);
    assertRefused(KernelFaultException.class, scope::await, "write of values[0], but values is read-only");
    assertThat(values.toFloatArray()).containsExactly(1);
  }

  @Test
  void scratchIsZeroAtEveryLaunch() {
    DeviceBuffer out = ints(1, 1, 1, 1);
    for (int round = 0; round < 3; round++) {
      launch(basic("use_scratch"), Grid.of(1, 4), out, Argument.scratchBytes(16));
      assertThat(out.toIntArray()).as("round %d", round).containsOnly(0);
    }
  }

  @Test
  void scratchHasBoundsToo() {
    launch(basic("use_scratch"), Grid.of(1, 4), ints(1, 1, 1, 1), Argument.scratchBytes(12));
    assertRefused(KernelFaultException.class, scope::await, "scratch[3], but scratch has 3 elements");
  }

  @Test
  void scratchBeyondTheDevicesMemoryIsRefused() {
    Argument huge = Argument.scratchBytes(2 * device.memoryBytes());
    assertRefused(MemoryExhaustedException.class, () -> launch(basic("use_scratch"), ONE_THREAD, ints(1), huge), "GiB");
  }

  @Test
  void aTableHoldsBuffersSlicesMatricesScratchAndNull() {
    List<Object> rows =
        List.of(
            floats(1, 2),
            floats(0, 10, 20).slice(1, 2),
            scope.column(100f, 200f),
            Argument.scratchBytes(8),
            Argument.nullPointer());
    DeviceBuffer sums = floats(0, 0);
    launch(basic("sum_rows"), Grid.of(1, 2), sums, Argument.table(rows), rows.size());
    assertThat(sums.toFloatArray()).containsExactly(111, 222);
  }

  @Test
  void aTableMayHaveAThousandEntries() {
    DeviceBuffer values = floats(Plain.counting(1000));
    BufferView[] rows = new BufferView[1000];
    Arrays.setAll(rows, i -> values.slice(i, 1));
    DeviceBuffer sum = floats(0);
    launch(basic("sum_rows"), ONE_THREAD, sum, Argument.table(List.of(rows)), rows.length);
    assertThat(sum.toFloatArray()).containsExactly(499_500);
  }

  @Test
  void aTablesEntriesAreCheckedAndOnlyAPointerToPointersTakesOne() {
    Kernel sumRows = basic("sum_rows");
    DeviceBuffer sum = floats(0);
    Argument mixed = Argument.table(List.of(floats(1), ints(1)));
    assertRefused(ElementTypeException.class, () -> scope.launch(sumRows, ONE_THREAD, sum, mixed, 2), "for rows[1]");
    assertRefused(ElementTypeException.class, () -> scope.launch(sumRows, ONE_THREAD, sum, floats(1), 1), "argument 2");
    assertScaleRefuses(ElementTypeException.class, List.of(Argument.table(List.of(sum)), 2f, 1), "given a table");
    assertRefused(NullPointerException.class, () -> Argument.table(Collections.singletonList(null)), "entry 1");
  }

  @Test
  void aStringSetArrivesAsCodePoints() {
    StringSet strings = scope.strings(List.of("rope", "", "knots", "a😀"), Normalization.none());
    assertScaleRefuses(ElementTypeException.class, List.of(strings, 2f, 1), "given a string set");
    DeviceBuffer out = scope.buffer(ElementType.I32, 8);
    assertRefused(ElementTypeException.class, () -> scope.launch(basic("measure"), ONE_THREAD, out, out), "argument 2");

    launch(basic("measure"), ONE_THREAD, out, strings);
    assertThat(out.toIntArray()).containsExactly(4, 'e', 0, 0, 5, 's', 2, 0x1F600);
  }

  @Test
  void aStructIsPaddedAsInC() {
    DeviceBuffer out = scope.buffer(ElementType.F64, 4);
    launch(basic("unpack"), ONE_THREAD, padded(out).addFloat(-1.5f).build());
    assertThat(out.toDoubleArray()).containsExactly(7, 0.1, 300, -1.5);
  }

  @Test
  void aStructOfAnotherSizeIsRefused() {
    Argument shorter = padded(scope.buffer(ElementType.F64, 4)).build();
    assertRefused(ElementTypeException.class, () -> scope.launch(basic("unpack"), ONE_THREAD, shorter), "40", "32");
    assertRefused(ElementTypeException.class, () -> scope.launch(basic("unpack"), ONE_THREAD, 1L), "integer 1");
  }

  @Test
  void eachOfSeveralTablesAndStructsKeepsItsOwnMembers() {
    String source = "struct S { int n; float* p; }; __global__ void k(float** a, S s, int** b, S t) {}";
    Kernel kernel = scope.compile(source).kernel("k");
    Argument floats = Argument.table(List.of(floats(1), floats(2), floats(3)));
    Argument ints = Argument.table(List.of(ints(1), ints(2)));
    Argument mixed = Argument.table(List.of(ints(1), floats(2)));
    Argument open = Argument.struct().addInt(1).addPointer(floats(1)).build();
    DeviceBuffer closing = floats(1);
    Argument closed = Argument.struct().addInt(1).addPointer(closing).build();
    closing.close();

    assertRefused(
        ElementTypeException.class, () -> scope.launch(kernel, ONE_THREAD, floats, open, mixed, open), "argument 3");
    assertRefused(ClosedException.class, () -> scope.launch(kernel, ONE_THREAD, floats, open, ints, closed), "closed");
  }

  @Test
  void aStructIsNotAPointerAndTablesDoNotNest() {
    Argument struct = Argument.struct().addInt(1).build();
    Argument table = Argument.table(List.of(floats(1)));
    assertRefused(IllegalArgumentException.class, () -> Argument.struct().addPointer(struct), "not a pointer");
    assertRefused(IllegalArgumentException.class, () -> Argument.table(List.of(table)), "entries must be");
    assertRefused(IllegalArgumentException.class, () -> Argument.struct().align(3), "power of two");
  }

  private static Argument.StructBuilder padded(DeviceBuffer out) {
    return Argument.struct().addByte((byte) 7).addDouble(0.1).addShort((short) 300).addPointer(out);
  }

  private void assertScaleRefuses(Class<? extends RuntimeException> type, List<?> arguments, String... messageParts) {
    assertRefused(type, () -> scope.launch(basic("scale"), ONE_THREAD, arguments.toArray()), messageParts);
  }
}
