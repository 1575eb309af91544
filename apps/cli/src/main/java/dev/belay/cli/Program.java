package dev.belay.cli;

import dev.belay.Device;

/** A sample, an app or the soak test. picocli parses the arguments into its fields before {@link #run}. */
public interface Program {
  /**
   * Runs on the device that the user chose, and returns whether the program's own checks passed.
   *
   * @throws InputException for a mistake in the arguments or in an input file
   */
  boolean run(Device device, Console console) throws InterruptedException;
}
