package dev.belay.cli;

import dev.belay.Device;

/** A sample, an app or the soak. Its arguments are in its fields by the time it runs. */
public interface Program {
  /**
   * Runs on the device that the user chose, and returns whether the program's own checks passed.
   *
   * @throws InputException for a mistake of the user's
   */
  boolean run(Device device, Console console) throws InterruptedException;
}
