package dev.belay.cli;

import dev.belay.Device;

/** Checks that a program makes before it starts its work. */
public final class Require {
  private Require() {}

  /** Throws an {@link InputException} unless a flag's value is within the bounds, both of which are inclusive. */
  public static void within(String flag, int value, int least, int most) {
    if (value < least || value > most) {
      throw new InputException(flag + " must be from " + least + " to " + most + ", not " + value);
    }
  }

  /** Returns whether the device is a GPU, and prints an error if it is not. */
  public static boolean gpu(Device device, String program, Console console) {
    if (!device.isGpu()) {
      console.error(
          "%s launches CUDA kernels, so it needs a GPU, but the device is %s; the sample 'devices' lists the others"
              .formatted(program, device.id()));
    }
    return device.isGpu();
  }
}
