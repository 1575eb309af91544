package dev.belay;

/**
 * A checked kernel had a fault, such as a bad access, and was stopped before it did harm. The context is healthy, but
 * everything that the launch could write, and everything computed from that, is poisoned until it is overwritten: every
 * read of it throws this exception.
 */
public final class KernelFaultException extends BelayException {
  private static final long serialVersionUID = 1L;

  KernelFaultException(String message) {
    super(message);
  }
}
