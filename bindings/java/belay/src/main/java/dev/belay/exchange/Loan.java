package dev.belay.exchange;

import dev.belay.internal.ExchangeBridge;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Elements that another library may use. They stay in place until this is closed, even if their matrix, scope or
 * context is closed first. The garbage collector never closes a loan, since it cannot tell who still has the address.
 */
public final class Loan implements AutoCloseable {
  private final ExchangeBridge.Lent lent;
  private final AtomicBoolean isClosed = new AtomicBoolean();

  Loan(ExchangeBridge.Lent lent) {
    this.lent = lent;
  }

  /**
   * Returns the address of the first element, or 0 if there is none.
   *
   * @throws dev.belay.ClosedException if the loan is closed
   */
  public long address() {
    if (isClosed.get()) {
      throw ExchangeBridge.get().closed("address: the loan is closed");
    }
    return lent.address();
  }

  /** Returns the size from the first element to the last, with any gaps between them. */
  public long bytes() {
    return lent.bytes();
  }

  /** Returns how many elements apart the rows begin. */
  public long rowStride() {
    return lent.rowStride();
  }

  /** Returns how many elements apart the columns begin. */
  public long columnStride() {
    return lent.columnStride();
  }

  /** Ends the loan. Work that the other library has already queued on its stream finishes unharmed. */
  @Override
  public void close() {
    if (!isClosed.getAndSet(true)) {
      lent.end().run();
    }
  }
}
