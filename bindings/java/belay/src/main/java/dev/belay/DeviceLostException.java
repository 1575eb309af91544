package dev.belay;

/** The device had a fault that Belay could not stop. Only a new process can use it again. */
public final class DeviceLostException extends BelayException {
  private static final long serialVersionUID = 1L;

  DeviceLostException(String message) {
    super(message);
  }
}
