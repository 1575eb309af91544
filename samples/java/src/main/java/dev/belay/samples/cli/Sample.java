package dev.belay.samples.cli;

import dev.belay.Device;

/** One sample program. Its arguments are in its fields by the time it runs. */
public interface Sample {
  /**
   * Runs on the device that the user chose, and returns whether the sample's own checks passed.
   *
   * @throws InputException for a mistake of the user's
   */
  boolean run(Device device, Console console) throws InterruptedException;
}
