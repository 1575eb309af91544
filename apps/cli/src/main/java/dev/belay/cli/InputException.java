package dev.belay.cli;

/** A mistake in the arguments or in an input file. The message is all that the user sees, so it names the cause. */
public final class InputException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Takes a message of one line. */
  public InputException(String message) {
    super(message);
  }
}
