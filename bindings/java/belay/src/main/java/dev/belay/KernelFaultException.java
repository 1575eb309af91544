package dev.belay;

/**
 * A checked kernel was stopped short of a bad access. The context is healthy, but all that the launch could write, and
 * all that was computed from that, is poisoned until it is overwritten: every read of it throws this.
 */
public final class KernelFaultException extends BelayException {
  private static final long serialVersionUID = 1L;

  KernelFaultException(String message) {
    super(message);
  }
}
