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
    return new Lent(loan.address(), bytes, loan.rowStride(), loan.columnStride(), () -> Native.loanEnd(loan.tensor()));
  }

  @Override
  public RuntimeException closed(String message) {
    return new ClosedException(message);
  }

  @Override
  public Matrix borrow(Scope scope, Memory memory, ElementType type, long rows, long columns, long rowStride) {
    requireNonNull(type, "type");
    BigInteger needed = span(rows, columns, rowStride).multiply(BigInteger.valueOf(type.bytes()));
    if (needed.compareTo(BigInteger.valueOf(memory.bytes())) > 0) {
      throw new ShapeException(
          "borrow: %sx%s elements of %s span %s bytes, but the memory has %s"
              .formatted(rows, columns, type, needed, memory.bytes()));
    }
    String device = scope.context().device().id();
    if (!device.startsWith(GPU_PREFIX)) {
      throw new UnavailableException("borrow: the context is on the CPU, where an address cannot be checked");
    }
    int ordinal = Integer.parseInt(device.substring(GPU_PREFIX.length()));
    Callback release = unused -> memory.release().run();
    return scope.ownMatrix(
        stream ->
            Native.matrixBorrow(
                stream, ordinal, memory.address(), type.code, rows, columns, rowStride, memory.stream(), release));
  }

  /** Counts the elements from the first to the last, with any gaps. */
  private static BigInteger span(long rows, long columns, long rowStride) {
    if (Checks.size(rows, "the row count") == 0 || Checks.size(columns, "the column count") == 0) {
      return BigInteger.ZERO;
    }
    return BigInteger.valueOf(rows - 1).multiply(BigInteger.valueOf(rowStride)).add(BigInteger.valueOf(columns));
  }
}
