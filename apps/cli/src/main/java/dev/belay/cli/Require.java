package dev.belay.cli;

/** Checks that a program makes before it starts its work. */
public final class Require {
  private Require() {}

  /** Throws an {@link InputException} unless a flag's value is within the bounds, both of which are inclusive. */
  public static void within(String flag, int value, int least, int most) {
    if (value < least || value > most) {
      throw new InputException(flag + " must be from " + least + " to " + most + ", not " + value);
    }
  }
}
