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
 * <p>For as long as memory is shared, each of Belay's calls that uses it runs after the work queued on the other
 * library's stream and before the work queued there later. So results are as if both libraries' calls had run in the
 * order they were made. That stream is the default one, unless you give the address of another {@code CUstream}. It
 * must belong to the device's primary context, and must live until the sharing has ended.
 */
public final class Exchange {
  static final long DEFAULT_STREAM = 0;

  private Exchange() {}

  /** Lends to a library that works on the default stream. */
  public static Loan lend(Scope scope, MatrixView view) {
    return lend(scope, view, DEFAULT_STREAM);
  }

  /**
   * Lets another library read and write the view's elements until the loan is closed. On the CPU, the loan's address is
   * in host memory.
   *
   * @throws dev.belay.KernelFaultException if the elements are poisoned
   */
  public static Loan lend(Scope scope, MatrixView view, long theirStream) {
    requireNonNull(scope, "scope");
    return new Loan(ExchangeBridge.get().lend(scope, view, theirStream));
  }

  /** Borrows rows that have no gaps between them. */
  public static Matrix borrow(Scope scope, DeviceMemory memory, ElementType type, long rows, long columns) {
    return borrow(scope, memory, type, rows, columns, columns);
  }

  /**
   * Returns a matrix, owned by the scope, whose elements are at the start of that memory, with rows that begin
   * {@code rowStride} elements apart. For column-major data, give the extents the other way round, with the leading
   * dimension as the stride, and transpose the result.
   *
   * <p>The memory still belongs to its owner, who may free it once it has been
   * {@linkplain DeviceMemory#onRelease released}. It is checked against the driver's records, now and at each use.
   *
   * @throws IllegalArgumentException if the address is in host memory, has been freed, or is misaligned
   * @throws dev.belay.ShapeException if the elements overrun the memory, or the allocation that it lies in
   * @throws dev.belay.WrongContextException if the memory belongs to another device or another CUDA context
   * @throws dev.belay.UnavailableException on the CPU, where an address cannot be checked
   */
  public static Matrix borrow(
      Scope scope, DeviceMemory memory, ElementType type, long rows, long columns, long rowStride) {
    requireNonNull(scope, "scope");
    requireNonNull(memory, "memory");
    ExchangeBridge.Memory own = new ExchangeBridge.Memory(memory.address, memory.bytes, memory.stream, memory.release);
    return ExchangeBridge.get().borrow(scope, own, type, rows, columns, rowStride);
  }
}
