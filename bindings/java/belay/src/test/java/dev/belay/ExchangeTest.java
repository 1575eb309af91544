package dev.belay;

import static dev.belay.ElementType.F32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.belay.exchange.Exchange;
import dev.belay.exchange.Loan;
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
        Matrix tail = Exchange.borrow(scope, loan.address() + 8, 16, F32, 2, 2)) {
      scope.assign(tail, tail.transpose().negate());
      assertThat(matrix.toFloatArray()).containsExactly(1, 2, -3, -5, -4, -6);
    }
  }

  @Test
  void refusesAWrongSizeOrAddress() {
    assumeGpu();
    try (Loan loan = Exchange.lend(scope, scope.zeros(F32, 2, 3))) {
      long address = loan.address();
      assertRefused(ShapeException.class, () -> Exchange.borrow(scope, address, 6, F32, 2, 3), "24 bytes", "has 6");
      assertRefused(
          ShapeException.class, () -> Exchange.borrow(scope, address, 4L << 30, F32, 1 << 30, 1), "allocation ends");
      assertRefused(IllegalArgumentException.class, () -> Exchange.borrow(scope, address + 1, 4, F32, 1, 1), "multiple");
      assertRefused(IllegalArgumentException.class, () -> Exchange.borrow(scope, 4096, 4, F32, 1, 1), "host address");
    }
  }

  @Test
  void theCpuBorrowsNoAddress() {
    assumeFalse(device.isGpu());
    assertRefused(UnavailableException.class, () -> Exchange.borrow(scope, 4096, 4, F32, 1, 1), "cannot be checked");
  }
}
