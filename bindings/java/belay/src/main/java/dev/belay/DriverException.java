package dev.belay;

/** A call to NVIDIA's libraries failed, and the device still works. */
public final class DriverException extends BelayException {
  private static final long serialVersionUID = 1L;

  DriverException(String message) {
    super(message);
  }
}
