package dev.belay.internal;

import dev.belay.ElementType;
import dev.belay.Matrix;
import dev.belay.MatrixView;
import dev.belay.Scope;

/**
 * How {@code dev.belay.exchange} reaches the native library, which is private to {@code dev.belay}. This package is
 * not API, and the module does not export it.
 */
public abstract class ExchangeBridge {
  private static volatile ExchangeBridge installed;

  /** {@code end} must be run only once. */
  public record Lent(long address, long bytes, long rowStride, long columnStride, Runnable end) {}

  /** See {@code DeviceMemory}. */
  public record Memory(long address, long bytes, long stream, Runnable release) {}

  /** For the one subclass. */
  protected ExchangeBridge() {}

  /** Called before the first {@link Scope} is made. */
  public static void install(ExchangeBridge bridge) {
    installed = bridge;
  }

  /** Returns the bridge, to a caller who has a scope. */
  public static ExchangeBridge get() {
    return installed;
  }

  /** See {@code Exchange.lend}. */
  public abstract Lent lend(Scope scope, MatrixView view, long theirStream);

  /** Returns a {@code ClosedException}. */
  public abstract RuntimeException closed(String message);

  /** See {@code Exchange.borrow}. */
  public abstract Matrix borrow(
      Scope scope, Memory memory, ElementType type, long rows, long columns, long rowStride);
}
