package dev.belay;

import static dev.belay.ElementType.F32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.belay.exchange.DeviceMemory;
import dev.belay.exchange.Exchange;
import dev.belay.exchange.Loan;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Belay stands in for the other library. tests/exchange has the real ones. */
class ExchangeTest extends WithKernels {
  @Test
  void aLoanSaysWhereItsElementsAre() {
    Matrix matrix = scope.zeros(F32, 4, 5);
    try (Loan whole = Exchange.lend(scope, matrix);
        Loan part = Exchange.lend(scope, matrix.sliceRows(1, 2).sliceColumns(2, 3).transpose());
        Loan empty = Exchange.lend(scope, matrix.sliceRows(0, 0))) {
      assertThat(whole.bytes()).isEqualTo(80);
      assertThat(part.address() - whole.address()).isEqualTo(7 * Float.BYTES);
      assertThat(new long[] {part.bytes(), part.rowStride(), part.columnStride()}).containsExactly(32, 1, 5);
      assertThat(new long[] {empty.address(), empty.bytes()}).containsOnly(0);
    }
  }

  @Test
  void aLoanHoldsItsMemoryUntilItIsClosed() {
    try (Context own = Context.open(device)) {
      Loan loan;
      try (Scope lender = own.scope()) {
        loan = Exchange.lend(lender, lender.zeros(F32, 4, 5));
      }
      assertThat(own.memoryStats().usedBytes()).isEqualTo(80);
      loan.close();
      loan.close();
      assertThat(own.memoryStats().usedBytes()).isZero();
      assertRefused(ClosedException.class, loan::address, "loan is closed");
    }
  }

  @Test
  void borrowedMemoryIsTheSameMemory() {
    assumeGpu();
    Matrix matrix = scope.matrix(2, 3, new float[] {1, 2, 3, 4, 5, 6});
    try (Loan loan = Exchange.lend(scope, matrix);
        Matrix lastColumns = Exchange.borrow(scope, DeviceMemory.at(loan.address() + 4, 20), F32, 2, 2, 3)) {
      scope.assign(lastColumns, lastColumns.transpose().negate());
      assertThat(matrix.toFloatArray()).containsExactly(1, -2, -5, 4, -3, -6);
    }
  }

  @Test
  void theOwnerIsToldOnceWhenTheLastUseHasGone() {
    assumeGpu();
    AtomicInteger releases = new AtomicInteger();
    try (Loan loan = Exchange.lend(scope, scope.zeros(F32, 2, 3))) {
      DeviceMemory memory = DeviceMemory.at(loan.address(), loan.bytes()).onRelease(releases::incrementAndGet);
      assertRefused(ShapeException.class, () -> Exchange.borrow(scope, memory, F32, 2, 3, 2), "strides (2, 1)");
      Matrix borrowed = Exchange.borrow(scope, memory, F32, 1, 2);
      Recording fill = scope.record(step -> step.fill(borrowed, 1));
      borrowed.close();
      assertThat(releases).hasValue(0);
      fill.close();
      assertThat(releases).hasValue(1);
    }
  }

  @Test
  void refusesAWrongSizeOrAddress() {
    assumeGpu();
    long address;
    try (Loan loan = Exchange.lend(scope, scope.zeros(F32, 2, 3))) {
      address = loan.address();
      assertRefused(ShapeException.class, () -> borrowRow(address, 6, 6), "span 24 bytes", "has 6");
      assertRefused(ShapeException.class, () -> borrowRow(address, 4L << 30, 1 << 30), "allocation ends");
      assertRefused(IllegalArgumentException.class, () -> borrowRow(address + 1, 4, 1), "not a multiple");
    }
    assertRefused(IllegalArgumentException.class, () -> borrowRow(address, 4, 1), "no open loan");
    assertRefused(IllegalArgumentException.class, () -> borrowRow(4096, 4, 1), "host address");
  }

  @Test
  void theCpuBorrowsNoAddress() {
    assumeFalse(device.isGpu());
    assertRefused(UnavailableException.class, () -> borrowRow(4096, 4, 1), "cannot be checked");
  }

  private void borrowRow(long address, long bytes, long count) {
    Exchange.borrow(scope, DeviceMemory.at(address, bytes), F32, 1, count);
  }
}
