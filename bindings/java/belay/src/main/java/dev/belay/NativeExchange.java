package dev.belay;

import static java.util.Objects.requireNonNull;

import dev.belay.internal.ExchangeBridge;
import java.math.BigInteger;

/** Lends and borrows for {@code dev.belay.exchange}. */
final class NativeExchange extends ExchangeBridge {
  private static final String GPU_PREFIX = "cuda:";

  @Override
  public Lent lend(Scope scope, MatrixView view, long theirStream) {
    requireNonNull(view, "view");
    Structs.Loan loan = scope.call(stream -> Native.matrixLend(stream, view, theirStream));
    long last = (view.rows() - 1) * loan.rowStride() + (view.columns() - 1) * loan.columnStride();
    long bytes = view.size() == 0 ? 0 : (last + 1) * view.type().bytes();
    return new Lent(loan.tensor(), loan.address(), bytes, loan.rowStride(), loan.columnStride());
  }

  @Override
  public void endLoan(long tensor) {
    Native.loanEnd(tensor);
  }

  @Override
  public RuntimeException closed(String message) {
    return new ClosedException(message);
  }

  @Override
  public Matrix borrow(
      Scope scope, long address, long bytes, ElementType type, long rows, long columns, long theirStream) {
    BigInteger needed =
        BigInteger.valueOf(requireNonNull(type, "type").bytes())
            .multiply(BigInteger.valueOf(Checks.size(rows, "the row count")))
            .multiply(BigInteger.valueOf(Checks.size(columns, "the column count")));
    if (!needed.equals(BigInteger.valueOf(bytes))) {
      throw new ShapeException(
          "borrow: %sx%s elements of %s take %s bytes, but the memory has %s"
              .formatted(rows, columns, type, needed, bytes));
    }
    String device = scope.context().device().id();
    if (!device.startsWith(GPU_PREFIX)) {
      throw new UnavailableException("borrow: the context is on the CPU, where an address cannot be checked");
    }
    int ordinal = Integer.parseInt(device.substring(GPU_PREFIX.length()));
    return scope.ownMatrix(
        stream -> Native.matrixBorrow(stream, ordinal, address, type.code, rows, columns, theirStream));
  }
}
