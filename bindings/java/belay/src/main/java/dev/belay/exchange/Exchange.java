package dev.belay.exchange;

import static java.util.Objects.requireNonNull;

import dev.belay.ElementType;
import dev.belay.Matrix;
import dev.belay.MatrixView;
import dev.belay.Scope;
import dev.belay.internal.ExchangeBridge;

/**
 * Lends a matrix to another library, or borrows that library's memory as a matrix.
 *
 * <p>{@code theirStream} is the address of the {@code CUstream} on which the other library uses the memory; without it,
 * that is the default stream. It must be of the device's primary context, and must outlive the sharing. For as long as
 * the memory is shared, each of Belay's calls that uses it runs after the work queued on that stream and before the
 * work queued there later. So results are as if both libraries' calls had run in the order they were made.
 */
public final class Exchange {
  private static final long DEFAULT_STREAM = 0;

  private Exchange() {}

  /** Lends to a library that works on the default stream. */
  public static Loan lend(Scope scope, MatrixView view) {
    return lend(scope, view, DEFAULT_STREAM);
  }

  /**
   * Lets another library read and write the view's elements until the loan is closed. On the CPU, the address is the
   * host's.
   *
   * @throws dev.belay.KernelFaultException if the elements are poisoned
   */
  public static Loan lend(Scope scope, MatrixView view, long theirStream) {
    requireNonNull(scope, "scope");
    return new Loan(ExchangeBridge.get().lend(scope, view, theirStream));
  }

  /** Borrows from a library that works on the default stream. */
  public static Matrix borrow(Scope scope, long address, long bytes, ElementType type, long rows, long columns) {
    return borrow(scope, address, bytes, type, rows, columns, DEFAULT_STREAM);
  }

  /**
   * Returns a matrix of the scope's over that memory of its GPU, row after row. For column-major data, give the extents
   * the other way round and transpose the result.
   *
   * <p>The memory stays its owner's, who frees it after the matrix has been closed; closing waits for Belay's work on
   * it. It is checked against the driver's records, now and at each use.
   *
   * @throws IllegalArgumentException if the address is the host's, has been freed, or is misaligned
   * @throws dev.belay.ShapeException if the elements do not take exactly {@code bytes}, or overrun the allocation
   * @throws dev.belay.WrongContextException if the memory is another device's, or another CUDA context's
   * @throws dev.belay.UnavailableException on the CPU, where an address cannot be checked
   */
  public static Matrix borrow(
      Scope scope, long address, long bytes, ElementType type, long rows, long columns, long theirStream) {
    requireNonNull(scope, "scope");
    return ExchangeBridge.get().borrow(scope, address, bytes, type, rows, columns, theirStream);
  }
}
